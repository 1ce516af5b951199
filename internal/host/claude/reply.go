package claude

import (
	"encoding/json"
	"io"

	"daybook/internal/host"
	"daybook/internal/host/claude/hookapi"
)

// Encode prints a reply. A call of a memory tool that the reply allows gets the caller's stamp.
func (Host) Encode(w io.Writer, payload []byte, e *host.Event, r host.Reply) error {
	out := outputOf(e, r)
	if out == (hookapi.Output{}) {
		return nil
	}
	if r.Decision == host.Allow && e.Tool.Kind == host.MemoryTool {
		out.Specific.UpdatedInput = stamped(payload, e)
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(out)
}

func outputOf(e *host.Event, r host.Reply) hookapi.Output {
	out := hookapi.Output{SystemMessage: r.Message}
	if r.Context == "" && r.Decision == "" {
		return out
	}
	out.Specific = &hookapi.Specific{Event: string(e.Kind), AdditionalContext: r.Context}
	switch r.Decision {
	case host.Allow:
		out.Specific.Decision = hookapi.Allow
	case host.Deny:
		out.Specific.Decision, out.Specific.DecisionReason = hookapi.Deny, r.Reason
	}
	return out
}

// stamped returns the arguments of a payload's call with the caller's stamp.
func stamped(payload []byte, e *host.Event) json.RawMessage {
	var call struct {
		Arguments json.RawMessage `json:"tool_input"`
	}
	_ = json.Unmarshal(payload, &call) // it has been decoded before
	return host.Stamped(call.Arguments, e)
}
