package host

import "time"

// A Decision is a verdict on a tool call. Without one, the user's own permission settings decide.
type Decision string

// The verdicts that a reply to BeforeTool or Permission can give.
const (
	Allow Decision = "allow" // the call runs without asking the user
	Deny  Decision = "deny"
)

// A Reply answers an event. Its parts are independent, so one reply can both deny a call and add
// context. The zero Reply says nothing.
type Reply struct {
	// Context is for the model. At BeforeTool it arrives with the tool's result, so only a denial reaches
	// the model before the tool runs. At TurnEnd it makes the turn go on.
	Context string `json:"context,omitempty"`
	// Message is for the user. The model never sees it.
	Message string `json:"message,omitempty"`

	Decision Decision `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"` // for a denial; the model gets it as the tool's error

	// ExtendDeadline never reaches the host. It asks the hook to send the event again and wait this much
	// longer, so a hook only ever outlasts its deadline for a service that has just answered.
	ExtendDeadline time.Duration `json:"extend_deadline,omitempty"`
}

// Denial returns the reply that stops a tool call.
func Denial(reason string) Reply { return Reply{Decision: Deny, Reason: reason} }
