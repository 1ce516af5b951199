package transcripts

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/transcript"
)

const (
	rejected = rejection + " The tool use was rejected. To tell you how to proceed, the user said:\n"
	answered = `User has answered your questions: "Which store?"="SQLite, "lite", as it needs no server", "Where?"="In var". You can now continue.`
	reply    = `{"type":"assistant","message":{"content":"Done."}}`
)

func prompt(text string) string { return fmt.Sprintf(`{"type":"user","message":{"content":%q}}`, text) }

func call(tool string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t1","name":%q,"input":{"command":"make <private>x</private>"}}]}}`, tool)
}

func result(text string, failed bool) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":%q,"is_error":%t}]}}`, text, failed)
}

func resultBeside(text string) string {
	return strings.Replace(result("ok", false), "}]", fmt.Sprintf(`},{"type":"text","text":%q}]`, text), 1)
}

func queue(operation, text string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`, operation, text)
}

func slash(name, arguments string) string {
	return prompt("<command-message>x</command-message>\n<command-name>/" + name + "</command-name>\n<command-args>" + arguments + "</command-args>")
}

// with adds fields to a line.
func with(fields, line string) string { return "{" + fields + "," + line[1:] }

func TestEverythingThatThePersonSaidIsHeardOnce(t *testing.T) {
	long := `{"type":"progress","data":"` + strings.Repeat("x", 100<<10) + `"}`
	absorbed := `{"type":"attachment","attachment":{"type":"queued_command","prompt":"Use tabs."}}`
	for name, c := range map[string]struct{ lines, said []string }{
		"a rejection":              {[]string{call("Bash"), long, result(rejected+"Use tabs.", true)}, []string{"Use tabs."}},
		"a rejection with a note":  {[]string{call("Edit"), result(rejected+"Use tabs."+afterComment+" a correction.", true)}, []string{"Use tabs."}},
		"a private rejection":      {[]string{call("Edit"), result(rejected+"No <private>merger", true)}, []string{"No"}},
		"a silent rejection":       {[]string{call("Bash"), result(rejection+" STOP and wait.", true)}, nil},
		"a dismissed question":     {[]string{call(questionTool), result(rejected+"The user wants to clarify these questions.", true)}, nil},
		"a rejected MCP call":      {[]string{call("mcp__a__b"), with(`"toolDenialKind":"user-rejected"`, result(rejected+"Use tabs.", true))}, []string{"Use tabs."}},
		"an MCP server's error":    {[]string{call("mcp__a__b"), result(rejected+"Use tabs.", true)}, nil},
		"a hook's denial":          {[]string{call("Bash"), with(`"toolDenialKind":"permission-rule"`, result(rejected+"Use tabs.", true))}, nil},
		"a command's output":       {[]string{call("Bash"), result(rejected+"Use tabs.", false)}, nil},
		"a command's error":        {[]string{call("Bash"), result("Exit code 1\n"+rejected+"Use tabs.", true)}, nil},
		"a result without a call":  {[]string{result(rejected+"Use tabs.", true), result(answered, false)}, nil},
		"an approval":              {[]string{call("Edit"), resultBeside("And test it.")}, []string{"And test it."}},
		"an approved MCP call":     {[]string{call("mcp__a__b"), resultBeside("And link it.")}, []string{"And link it."}},
		"the client's own comment": {[]string{call("ToolSearch"), resultBeside("Tool loaded.")}, nil},

		"answers":             {[]string{call(questionTool), result(answered, false)}, []string{`SQLite, "lite", as it needs no server`, "In var"}},
		"answers in a file":   {[]string{call("Read"), with(`"toolUseResult":{"answers":{"Why?":"So"}}`, result(answered, false))}, nil},
		"an answer with note": {[]string{call(questionTool), with(`"toolUseResult":{"answers":{"Why?":"So"},"annotations":{"Why?":{"notes":"Really"}}}`, result("Answered.", false))}, []string{"So\nReally"}},

		"arguments":             {[]string{slash("fix", "the <b> tag\nand more"), with(`"isMeta":true`, prompt("Fix: the <b> tag"))}, []string{"the <b> tag\nand more"}},
		"no arguments":          {[]string{slash("clear", "")}, nil},
		"a setting":             {[]string{slash("model", "opus"), slash("daybook:search", "never use tabs")}, nil},
		"a command by the host": {[]string{with(`"isMeta":true`, slash("fix", "it")), prompt("<bash-stdout><command-name>/a</command-name><command-args>b</command-args>")}, nil},

		"queued":                   {[]string{reply, queue("enqueue", "Use tabs."), queue("remove", ""), reply, prompt("Bye.")}, []string{"Use tabs.", "Bye."}},
		"queued last":              {[]string{reply, queue("enqueue", "Use tabs.")}, []string{"Use tabs."}},
		"queued first":             {[]string{queue("enqueue", "Use tabs."), queue("dequeue", ""), prompt("Use tabs.")}, []string{"Use tabs."}},
		"queued for the next turn": {[]string{reply, queue("enqueue", "One."), queue("enqueue", "Two."), long, queue("dequeue", ""), prompt("One."), reply, queue("dequeue", ""), prompt("Two.")}, []string{"One.", "Two."}},
		"queued and attached":      {[]string{reply, queue("enqueue", "Use tabs."), queue("remove", ""), absorbed}, []string{"Use tabs."}},
		"queued and taken back":    {[]string{reply, queue("enqueue", "Use tbs."), queue("popAll", "Use tbs."), prompt("Use tabs.")}, []string{"Use tabs."}},
		"still in a new queue":     {[]string{with(`"version":"2.1.358"`, reply), queue("enqueue", "Use tabs.")}, nil},
		"queued by a task":         {[]string{reply, queue("enqueue", `{"task_id":"a"}`), queue("enqueue", "<task-notification>\nUse tabs."), queue("enqueue", "/clear")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			text := "\uFEFF" + strings.Join(c.lines, "\r\n") + "\r\n"
			all, _ := read(t, text, 0)
			var said []string
			for _, e := range all {
				if e.Kind == transcript.Human {
					said = append(said, e.Text)
				}
			}
			assert.Equal(t, c.said, said)

			first, p := read(t, text[:strings.IndexByte(text, '\n')+1], 0)
			rest, _ := read(t, text, p.Offset)
			assert.Equal(t, all, slices.Concat(first, rest), "a read that starts after the first line")
		})
	}
}

func TestAQuestionStaysTheAssistantsWords(t *testing.T) {
	entries, _ := read(t, call(questionTool)+"\n"+result(answered, false), 0)
	require.Len(t, entries, 6)
	assert.Equal(t, transcript.Entry{Kind: transcript.Assistant, Text: "Which store?", Offset: int64(len(call(questionTool)) + 1)}, entries[2])
}

func TestAFailedCommandHasItsError(t *testing.T) {
	output := "first\n" + strings.Repeat("more\n", transcript.MaxError) + "last"
	entries, _ := read(t, strings.Join([]string{call("Bash"), result(output, true), result(rejection, true)}, "\n"), 0)
	require.Len(t, entries, 3)
	assert.Equal(t, "make ", entries[0].Command)
	assert.Regexp(t, `^first\n(more\n)+\[…\]\n(more\n)+last$`, entries[1].Error)
	assert.InDelta(t, transcript.MaxError, len(entries[1].Error), 16)
	assert.True(t, entries[2].Rejected)
	assert.Empty(t, entries[2].Error)
}

func TestAnotherToolsCallHasItsShortArguments(t *testing.T) {
	arguments := `"url":"a\u003cprivate>b</private>","limit":3,"page":null,"body":"` + strings.Repeat("x", 400) + `","headers":{"a":"b"}`
	use := strings.Replace(call("WebFetch"), `"command":"make <private>x</private>"`, arguments, 1)
	entries, _ := read(t, use+"\n"+result("<tool_use_error>Not found.</tool_use_error>", true), 0)
	require.Len(t, entries, 2)
	assert.Equal(t, "limit=3 page=null url=a", entries[0].Input)
	assert.Equal(t, "Not found.", entries[1].Error)
}
