package transcripts

import (
	"encoding/json"
	"strconv"
	"strings"

	"daybook/internal/host/gemini"
	"daybook/internal/transcript"
)

// questionTool is the tool whose result holds the person's answers.
const questionTool = "ask_user"

type call struct {
	ID        string               `json:"id"`
	Tool      string               `json:"name"`
	Status    string               `json:"status"`
	Arguments transcript.Arguments `json:"args"`
	Result    content              `json:"result"`
}

func (c *call) ended() bool {
	return c.Status == "success" || c.Status == "error" || c.Status == "cancelled"
}

// entries returns the use of the tool, its result, and the words that the result holds.
func (c *call) entries() []transcript.Entry {
	use := transcript.Entry{Kind: transcript.ToolUse, Tool: c.Tool, Call: c.ID}
	result := transcript.Entry{
		Kind: transcript.ToolResult, Call: c.ID, Text: c.output(),
		Failed: c.Status != "success", Rejected: c.Status == "cancelled",
	}
	var words []transcript.Entry
	switch c.Tool {
	case gemini.ShellTool:
		output, failed := gemini.ShellOutput(result.Text)
		use.Command, result.Text, result.Failed = c.Arguments.Text("command"), output, result.Failed || failed
	case gemini.WriteTool, gemini.EditTool:
		use.File = c.Arguments.Text("file_path")
	case questionTool:
		words, result.Text = c.answers(), ""
	default:
		use.Input = c.Arguments.Short()
	}
	return append([]transcript.Entry{use, result}, words...)
}

func (c *call) output() string {
	var text strings.Builder
	for _, p := range c.Result.parts {
		if p.Result != nil {
			text.WriteString(p.Result.Response.Output + p.Result.Response.Error)
		}
	}
	return gemini.WithoutHooks(text.String())
}

// answers returns each question that was answered as the assistant's words, followed by its answer as the person's.
func (c *call) answers() (entries []transcript.Entry) {
	var result struct{ Answers map[string]string }
	_ = json.Unmarshal([]byte(c.output()), &result) // A dismissed question has a sentence there.
	var questions []struct {
		Text string `json:"question"`
	}
	_ = json.Unmarshal(c.Arguments["questions"], &questions) // Any other shape asks nothing.
	for i, question := range questions {
		if answer := result.Answers[strconv.Itoa(i)]; answer != "" {
			entries = append(entries,
				transcript.Entry{Kind: transcript.Assistant, Text: question.Text},
				transcript.Entry{Kind: transcript.Human, Text: answer})
		}
	}
	return entries
}
