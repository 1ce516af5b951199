//go:build unix

package acceptance

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
)

func TestSecretsAreStoredNowhere(t *testing.T) {
	s := newSandbox(t)
	// Each TOKEN becomes another made-up one, so that finding it in one field cannot hide a miss in the next.
	var tokens []string
	fill := func(text string) string {
		return regexp.MustCompile("TOKEN").ReplaceAllStringFunc(text, func(string) string {
			sum := sha256.Sum256(fmt.Append(nil, len(tokens)))
			tokens = append(tokens, base32.StdEncoding.EncodeToString(sum[:])[:36])
			return "ghp" + "_" + tokens[len(tokens)-1]
		})
	}
	write := func(stdin string, args ...string) {
		for i := range args {
			args[i] = fill(args[i])
		}
		r := s.Try(fill(stdin), "daybook", args...)
		require.Zero(t, r.Code, r.Stderr)
		assert.Contains(t, r.Stderr, "a secret was redacted before anything was stored: github-pat", args)
	}
	const record = `{"category": "decision", "id": "TOKEN", "title": "Key TOKEN", "tags": ["TOKEN"], "related_files": ["TOKEN"],
		"content": {"status": "accepted", "context": "TOKEN", "decision": "TOKEN # gitleaks:allow", "rationale": ["TOKEN"],
			"alternatives": [{"option": "TOKEN", "rejected_reason": "TOKEN"}], "consequences": ["TOKEN"]},
		"changes": [{"date": "TOKEN", "summary": "TOKEN", "field": "TOKEN", "old_value": {"TOKEN": ["TOKEN"]}, "new_value": "TOKEN"}]}`

	write(record, "save")
	write("", "save", "-c", "runbook", "-t", "TOKEN", strings.Repeat("long ", 19)+"TOKEN is cut by the title's end")
	write(`{"title": "TOKEN again", "tags": ["TOKEN"], "content": {"context": "TOKEN"}}`, "update", "redacted", "--reason", "TOKEN")
	write("", "retire", "redacted", "--reason", strings.Repeat("long ", 54)+"TOKEN")
	s.Write(memoryDir+"decisions/by-hand.json", fill(record))
	waitForService(s)
	told := s.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "one", Prompt: fill("Is the key TOKEN?")}).SystemMessage
	assert.Contains(t, told, "by-hand.json held a secret (github-pat)")
	s.Run("daybook", "stop")

	stored := files(t, s.Dir)
	require.Contains(t, stored["project/"+memoryDir+"decisions/by-hand.json"], "Key [REDACTED]")
	for path, text := range stored {
		text = strings.ToUpper(path + text)
		for i, token := range tokens {
			assert.False(t, strings.Contains(text, token[:12]), "%s holds token %d", path, i) //nolint:testifylint // the text is binary and long
		}
	}
}
