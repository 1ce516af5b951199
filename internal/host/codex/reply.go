package codex

import (
	"encoding/json"
	"io"

	"daybook/internal/host"
)

// An output is a hook's answer. Codex CLI drops all of one that has a member which the event does not take.
type output struct {
	Notice   string    `json:"systemMessage,omitempty"`
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Specific *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	Event     host.Kind       `json:"hookEventName"`
	Context   string          `json:"additionalContext,omitempty"`
	Verdict   host.Decision   `json:"permissionDecision,omitempty"`
	Reason    string          `json:"permissionDecisionReason,omitempty"`
	Arguments json.RawMessage `json:"updatedInput,omitempty"`
	Approval  *approval       `json:"decision,omitempty"`
}

type approval struct {
	Behavior host.Decision `json:"behavior"`
}

// Encode prints a reply. A call of a memory tool that the reply allows gets the caller's stamp.
func (Host) Encode(w io.Writer, payload []byte, e *host.Event, r host.Reply) error {
	out := output{Notice: r.Message, Specific: specificOf(payload, e, r)}
	if e.Kind == host.TurnEnd && r.Context != "" {
		out.Decision, out.Reason = "block", r.Context
	}
	if out == (output{}) {
		return nil
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(out)
}

// specificOf returns the part of an answer that depends on the event, or nil if there is none.
func specificOf(payload []byte, e *host.Event, r host.Reply) *specific {
	s := &specific{Event: e.Kind}
	switch e.Kind {
	case host.SessionStart, host.Prompt, host.SubagentStart:
		s.Context = r.Context
	case host.AfterTool, host.ToolFailure:
		s.Event, s.Context = host.AfterTool, r.Context
	case host.Permission:
		if r.Decision == host.Allow {
			s.Approval = &approval{host.Allow}
		}
	case host.BeforeTool:
		s.Context = r.Context
		if r.Decision == host.Allow && e.Tool.Kind == host.MemoryTool {
			s.Arguments = host.Stamped(arguments(payload), e)
		}
		if r.Decision == host.Deny || s.Arguments != nil { // An "allow" without new arguments counts as a failed hook.
			s.Verdict, s.Reason = r.Decision, r.Reason
		}
	}
	if s.Context == "" && s.Verdict == "" && s.Approval == nil {
		return nil
	}
	return s
}
