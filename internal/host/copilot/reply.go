package copilot

import (
	"encoding/json"
	"io"

	"daybook/internal/host"
)

// A progress is a line for the user, which comes before a hook's answer.
type progress struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// An output is a hook's answer.
type output struct {
	Context string `json:"additionalContext,omitempty"`

	Verdict       host.Decision `json:"permissionDecision,omitempty"`
	VerdictReason string        `json:"permissionDecisionReason,omitempty"`
	Approval      host.Decision `json:"behavior,omitempty"`

	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// Encode prints a reply.
func (Host) Encode(w io.Writer, _ []byte, e *host.Event, r host.Reply) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	if r.Message != "" {
		if err := enc.Encode(progress{"progress", r.Message}); err != nil {
			return err
		}
	}
	if out := outputOf(e, r); out != (output{}) {
		return enc.Encode(out)
	}
	return nil
}

func outputOf(e *host.Event, r host.Reply) (out output) {
	switch e.Kind {
	case host.SessionStart, host.Prompt, host.SubagentStart, host.AfterTool, host.ToolFailure:
		out.Context = r.Context
	case host.BeforeTool:
		out.Context = r.Context
		if r.Decision == host.Deny { // An "allow" here does not spare the user the question.
			out.Verdict, out.VerdictReason = host.Deny, r.Reason
		}
	case host.Permission:
		if r.Decision == host.Allow {
			out.Approval = host.Allow
		}
	case host.TurnEnd:
		if r.Context != "" { // It comes back as a prompt, which the tag tells from a person's.
			out.Decision, out.Reason = "block", "<system_reminder>\n"+r.Context+"\n</system_reminder>"
		}
	}
	return out
}
