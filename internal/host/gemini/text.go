package gemini

import (
	"slices"
	"strings"
)

// The client puts the text of a hook between these tags, and escapes any tag inside it.
const (
	hookOpening = "<hook_context>"
	hookClosing = "</hook_context>"
)

// WithoutHooks returns a text without what hooks have added to it.
func WithoutHooks(text string) string {
	var kept strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, hookOpening)
		kept.WriteString(before)
		_, text, _ = strings.Cut(rest, hookClosing)
	}
	return strings.TrimSpace(kept.String())
}

// Typed returns the person's own part of a prompt, without the text of hooks or of the files that it names with @.
func Typed(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, "--- Content from referenced files ---")
	return WithoutHooks(prompt)
}

// ShellOutput returns what a command printed, out of the client's report to the model, and whether it failed.
func ShellOutput(report string) (output string, failed bool) {
	_, output, found := strings.Cut(report, "Output: ")
	if !found {
		return report, false
	}
	output, _, _ = strings.Cut(output, "\n</untrusted_context>")
	// Each of these lines may follow the output, in this order.
	for _, label := range slices.Backward([]string{"Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: "}) {
		if last := strings.LastIndexByte(output, '\n'); last >= 0 && strings.HasPrefix(output[last+1:], label) {
			failed = failed || label == "Exit Code: " && output[last+1:] != label+"0"
			output = output[:last]
		}
	}
	if output == "(empty)" {
		return "", failed
	}
	return output, failed
}
