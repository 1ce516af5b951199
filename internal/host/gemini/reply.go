package gemini

import (
	"encoding/json"
	"io"
	"strings"

	"daybook/internal/host"
)

// An output is a hook's answer.
type output struct {
	Notice   string        `json:"systemMessage,omitempty"`
	Decision host.Decision `json:"decision,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	Specific specific      `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

// Encode prints a reply. A hook cannot approve a tool, so an Allow is left out.
func (Host) Encode(w io.Writer, _ []byte, e *host.Event, r host.Reply) error {
	out := output{Notice: r.Message}
	switch {
	case r.Decision == host.Deny:
		out.Decision, out.Reason = host.Deny, r.Reason
	case r.Context == "" || e.NoContext:
	case e.Kind == host.SessionStart:
		out.Specific = specific{SessionStart, bracketed(r.Context)}
	case e.Kind == host.Prompt:
		out.Specific = specific{BeforeAgent, bracketed(r.Context)}
	case e.Kind == host.AfterTool, e.Kind == host.ToolFailure:
		out.Specific = specific{AfterTool, bracketed(r.Context)}
	case e.Kind == host.TurnEnd: // The reason becomes a prompt, which the tags tell from a person's.
		out.Decision, out.Reason = host.Deny, hookOpening+bracketed(r.Context)+hookClosing
	}
	if out == (output{}) {
		return nil
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(out)
}

// bracketed writes daybook's tags with brackets that the client leaves alone. It would escape < and >, and the tags
// would then look like the escaped text of a memory that imitates them.
func bracketed(context string) string {
	return strings.NewReplacer("<", "⟦", ">", "⟧", "⟦", "&#10214;", "⟧", "&#10215;").Replace(context)
}
