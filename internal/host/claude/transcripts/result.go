package transcripts

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"daybook/internal/transcript"
)

// A tool's result can hold the person's words: what they typed when they rejected the call, or their answers to
// a question. Any tool can print the same, so such a result counts only if its call was to a tool that cannot.
const (
	questionTool = "AskUserQuestion"

	rejection     = "The user doesn't want to proceed with this tool use."
	interruption  = "[Request interrupted by user"
	beforeComment = "the user said:"
	afterComment  = "\n\nNote: The user's next message may contain"
	// clientComment opens what the client writes as the comment when a button dismisses a question.
	clientComment = "The user "

	mcpPrefix = "mcp__"
)

// result returns the entry of a tool's result, and after it those of the words that it holds.
func (l *line) result(b block, around transcript.Surroundings) []transcript.Entry {
	text := string(b.Content)
	e := transcript.Entry{Kind: transcript.ToolResult, Text: text, Call: b.Answer, Failed: b.Failed}
	e.Rejected = b.Failed && (strings.HasPrefix(text, rejection) || strings.HasPrefix(text, interruption))
	var words []transcript.Entry
	switch {
	case e.Rejected:
		words = l.comment(text, toolOf(b, around))
	case !b.Failed && l.mayAnswer(text) && toolOf(b, around) == questionTool:
		words = l.answers(text)
	}
	if len(words) > 0 {
		e.Text = ""
	}
	return append([]transcript.Entry{e}, words...)
}

// toolOf returns the name of the tool whose call a result answers, or "".
func toolOf(result block, around transcript.Surroundings) string {
	id := []byte(`"` + result.Answer + `"`)
	for data := range around.Before {
		if !bytes.Contains(data, id) {
			continue
		}
		l, _ := decode(data)
		for _, b := range l.blocks() {
			if l.Type == "assistant" && b.Type == "tool_use" && b.ID == result.Answer {
				return b.Name
			}
		}
	}
	return ""
}

// takesComment reports whether a text beside a tool's result is what the person typed when approving the call.
// What an MCP server returns stays inside the result.
func takesComment(tool string) bool {
	return strings.HasPrefix(tool, mcpPrefix) ||
		slices.Contains([]string{"Bash", "PowerShell", "Edit", "MultiEdit", "NotebookEdit", "Write", "ExitPlanMode"}, tool)
}

// comment returns what the person typed when they rejected a call. An MCP server words its own errors, so its
// result counts only if the client has marked it as a rejection.
func (l *line) comment(text, tool string) []transcript.Entry {
	_, comment, found := strings.Cut(text, beforeComment)
	comment, _, _ = strings.Cut(comment, afterComment)
	comment = strings.TrimSpace(comment)
	marked := l.Denial == "user-rejected"
	forgeable := tool == "" || l.Denial != "" || strings.HasPrefix(tool, mcpPrefix)
	if !found || forgeable && !marked || tool == questionTool && strings.HasPrefix(comment, clientComment) {
		return nil
	}
	return []transcript.Entry{{Kind: transcript.Human, Text: comment}}
}

// answerMark stands between a question and its answer, in the text of a result.
const answerMark = `"="`

// mayAnswer spares nearly every result the search for its call.
func (l *line) mayAnswer(text string) bool {
	return len(l.Result.Answers) > 0 || strings.Contains(text, answerMark)
}

// answers returns each question as the assistant's words, followed by its answer as the person's.
func (l *line) answers(text string) (entries []transcript.Entry) {
	answers := l.Result.Answers
	if len(answers) == 0 {
		answers = quotedAnswers(text)
	}
	asAsked := func(a, b string) int {
		return cmp.Or(strings.Index(text, `"`+a+`"`)-strings.Index(text, `"`+b+`"`), strings.Compare(a, b))
	}
	for _, question := range slices.SortedFunc(maps.Keys(answers), asAsked) {
		entries = append(entries,
			transcript.Entry{Kind: transcript.Assistant, Text: question},
			transcript.Entry{Kind: transcript.Human, Text: answers[question] + "\n" + l.Result.Annotations[question].Notes})
	}
	return entries
}

// quotedAnswers reads a text of the form: … "question"="answer", "question"="answer". …
func quotedAnswers(text string) map[string]string {
	answers := map[string]string{}
	parts := strings.Split(text, answerMark)
	_, question, _ := strings.Cut(parts[0], `"`)
	for i, part := range parts[1:] {
		separator := `", "`
		if i == len(parts)-2 {
			separator = `"`
		}
		end := strings.LastIndex(part, separator)
		if end < 0 {
			break
		}
		answers[question], question = part[:end], part[end+len(separator):]
	}
	return answers
}
