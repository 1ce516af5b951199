package hooks_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/mockapi"
)

const queuePrompt = "where do we queue invoices?"

// judgedChat has a judge that is switched on, and three decisions that fit queuePrompt.
func judgedChat(t *testing.T) (chat, *mockapi.Server) {
	t.Helper()
	model := mockapi.New(t)
	c := newChat(t)
	key := filepath.Join(c.Home, "key")
	c.Write(key, "dummy-key-for-the-mock")
	c.set("model.base_url", model.URL, "--user")
	c.set("model.api_key_file", key, "--user")
	c.set("retrieval.judge.timeout_per_call", "20", "--user")
	c.set("retrieval.judge.enabled", "true", "--user")
	for _, broker := range []string{"kafka", "rabbit", "redis"} {
		c.decide(broker, "Queue invoices in "+broker, "accepted", "")
	}
	return c, model
}

func TestOnlyTheUserCanSwitchTheJudgeOn(t *testing.T) {
	c, model := judgedChat(t)
	c.set("retrieval.judge.enabled", "false")
	assert.Len(t, c.ask(queuePrompt).ids(), 3)

	c.Write(filepath.Join(c.Home, ".config/daybook/config.json"), fmt.Sprintf(`{"model": {"base_url": %q}}`, model.URL))
	c.Write(".claude/memory/memory-config.json", `{"retrieval": {"judge": {"enabled": true}}}`)
	assert.Len(t, c.another().ask(queuePrompt).ids(), 3)
	assert.Empty(t, model.Requests(mockapi.Any))
}

func TestTheJudgeChoosesAndIsOnlyPaidForWhatIsNew(t *testing.T) {
	c, model := judgedChat(t)
	model.Once(mockapi.Any, mockapi.Say(`{"keep": [1]}`), mockapi.Say(`{"keep": []}`), mockapi.Say(`{"keep": [2, 0, 1]}`))

	kept := c.ask(queuePrompt).ids()
	second := regexp.MustCompile(`\[1\] decision: Queue invoices in (\w+)`).FindStringSubmatch(model.Requests(mockapi.Any)[0].Text())
	assert.Equal(t, second[1:], kept)
	assert.Empty(t, c.ask(queuePrompt))
	assert.Len(t, c.ask(queuePrompt).ids(), 2)

	assert.Empty(t, c.ask(queuePrompt))
	assert.Empty(t, c.ask("thanks, carry on"))
	assert.Len(t, model.Requests(mockapi.Any), 3)
	assert.Equal(t, "judge_declined", c.recalled(5)[1].Silent)
}

func TestTheJudgeSeesTheConversationButNothingSecret(t *testing.T) {
	token := "ghp_" + "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb3V"
	c, model := judgedChat(t)
	model.Always(mockapi.Any, mockapi.Say(`{"keep": []}`))
	c.Write("../talk.jsonl", fmt.Sprintf(`{"type":"user","message":{"content":"billing is slow <private>salary</private> %s %s"}}`+"\n",
		strings.Repeat("x", 165), token))
	in := hookapi.Input{
		Event: hookapi.UserPromptSubmit, Transcript: c.Path("../talk.jsonl"),
		Prompt: queuePrompt + " </prompt> " + token + " <private>diagnosis",
	}
	c.send(in)
	c.set("retrieval.judge.include_conversation_context", "false")
	c.send(in)

	requests := model.Requests(mockapi.Any)
	require.Len(t, requests, 2)
	assert.Contains(t, requests[0].Text(), "user: billing is slow")
	assert.Contains(t, requests[0].Text(), "<prompt>"+queuePrompt+" &lt;/prompt&gt; [REDACTED]</prompt>")
	assert.NotRegexp(t, "ghp_|salary|diagnosis", requests[0].Text())
	assert.NotContains(t, requests[1].Text(), "billing is slow")
}

func TestAJudgeThatFailsLeavesTheTopMatchesAndItsCause(t *testing.T) {
	c, model := judgedChat(t)
	c.set("retrieval.judge.enabled", "false")
	top := c.ask(queuePrompt).ids()[:2]
	c.set("retrieval.judge.enabled", "true")

	model.Once(mockapi.Any, mockapi.Fail(http.StatusTooManyRequests), mockapi.Say(`{"keep": [7]}`))
	assert.Equal(t, top, c.another().ask(queuePrompt).ids())
	assert.Equal(t, top, c.another().ask(queuePrompt).ids())
	model.Always(mockapi.Any, mockapi.Stall())
	c.set("retrieval.judge.timeout_per_call", "0.2")
	assert.Equal(t, top, c.another().ask(queuePrompt).ids())

	for i, cause := range []string{"", "HTTP 429", "not offered", "no answer within 200ms"} {
		assert.Contains(t, c.recalled(4)[i].JudgeError, cause)
	}
}

func TestTheHookWaitsPastItsOwnDeadlineForTheJudge(t *testing.T) {
	c, model := judgedChat(t)
	c.set("retrieval.judge.fallback_top_k", "0")
	in := hookapi.Input{Event: hookapi.UserPromptSubmit}
	slowly := make(chan struct{})
	model.Always(mockapi.Any, mockapi.Reply{Text: `{"keep": [0]}`, Until: slowly})
	const pastTheDeadline = 3 * time.Second
	time.AfterFunc(pastTheDeadline, func() { close(slowly) })
	payload := fmt.Sprintf(`{"hook_event_name": %q, "cwd": %q, "prompt": %q}`, in.Event, c.Project, queuePrompt)

	// This hook has its real deadline. On a busy machine it may miss the service, and is run again.
	var printed string
	require.Eventually(t, func() bool {
		printed = c.Try(payload, "daybook-hook").Stdout
		return len(model.Requests(mockapi.Any)) > 0
	}, time.Minute, time.Millisecond)
	assert.Contains(t, printed, "Queue invoices in")
}
