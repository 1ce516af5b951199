//go:build !windows

package capture_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

const decided = "We decided to use SQLite for the cache because it needs no server."

// fakeClaude records each call and prints the scripted result. Files in HOME make it wait or hang.
const fakeClaude = `#!/bin/sh
cat >> "$HOME/prompts"
echo "$@" > "$HOME/arguments"
echo "key=$ANTHROPIC_API_KEY off=$DAYBOOK_DISABLE" >> "$HOME/calls"
if [ -e "$HOME/hang" ]; then sleep 600 & echo $! > "$HOME/child"; wait; fi
while [ -e "$HOME/gate" ]; do sleep 0.05; done
cat "$HOME/result"
if [ -e "$HOME/hang-after" ]; then echo yes > "$HOME/answered"; sleep 600; fi
`

// A desk is a sandbox with a fake claude.
type desk struct {
	*sandbox.Sandbox
	t *testing.T
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	d := desk{sandbox.New(t), t}
	d.Link("sleep", "ps")
	require.NoError(t, os.WriteFile(filepath.Join(d.Bin, "claude"), []byte(fakeClaude), 0o700))
	d.Write(d.home(".config/daybook/config.json"), `{"capture": {"cues": false}}`) // so that each call is a capture's
	d.drafts(decision("Use SQLite for the cache", decided))
	return d
}

func (d desk) home(name string) string { return filepath.Join(d.Home, name) }

func (d desk) lines(name string) []string {
	data, _ := os.ReadFile(d.home(name))
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (d desk) drafts(drafts ...string) { d.Write(d.home("result"), drafted(drafts...)) }

// drafted is the result of a call that found drafts.
func drafted(drafts ...string) string {
	return `{"total_cost_usd":0.01,"structured_output":{"drafts":[` + strings.Join(drafts, ",") + `]}}`
}

func decision(title, quote string) string {
	return fmt.Sprintf(`{"action":"create","evidence":[%q],"record":{"category":"decision","title":%q,
		"content":{"status":"accepted","context":"c","decision":%[2]q,"rationale":["r"]}}}`, quote, title)
}

func line(role, text string) string {
	quoted, _ := json.Marshal(text)
	return fmt.Sprintf(`{"type":%q,"timestamp":"2020-01-01T00:00:00Z","message":{"content":%s}}`+"\n", role, quoted)
}

func (d desk) say(session string, lines ...string) {
	path := d.home(session + ".jsonl")
	before, _ := os.ReadFile(path)
	d.Write(path, string(before)+strings.Join(lines, ""))
}

func (d desk) hook(event, session string) string {
	out := d.send(hookapi.Input{Event: event, Session: session, Prompt: "hi"})
	if out.Specific != nil {
		return out.Specific.AdditionalContext + out.SystemMessage
	}
	return out.SystemMessage
}

func (d desk) send(in hookapi.Input) hookapi.Output {
	in.Transcript = d.home(in.Session + ".jsonl")
	return d.Hook(in)
}

// edit is a tool's successful change of a file.
func edit(path string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Edit","input":{"file_path":%q}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"ok"}]}}
`, path)
}

// end plays a whole session and waits for its capture.
func (d desk) end(session string, lines ...string) {
	d.say(session, lines...)
	d.hook("SessionEnd", session)
	d.Run("daybook", "wait")
}

func (d desk) titles() (titles []string) {
	for _, r := range sandbox.JSON[[]struct{ Title string }](d.Sandbox, "list") {
		titles = append(titles, r.Title)
	}
	return titles
}

func (d desk) status() api.Status { return sandbox.JSON[api.Status](d.Sandbox, "status") }

func (d desk) set(key, value string) { d.Run("daybook", "config", "set", "--user", key, value) }

func (d desk) ended(pid string) bool {
	state := strings.TrimSpace(d.Try("", "ps", "-o", "stat=", "-p", pid).Stdout)
	return state == "" || state[0] == 'Z'
}
