package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// Effects says what a write would do now, and writes nothing. It fails where the write would be refused.
const Effects rpc.Op[EffectsRequest, []Effect] = "effects"

// An EffectsRequest holds one write.
type EffectsRequest struct {
	Save      *SaveRequest          `json:"save,omitempty"`
	Edit      *UpdateRequest        `json:"edit,omitempty"` // an Exact one
	Supersede *SupersedeRequest     `json:"supersede,omitempty"`
	Confirm   *ConfirmRequest       `json:"confirm,omitempty"`
	KeepBoth  *KeepBothRequest      `json:"keep_both,omitempty"`
	Move      *MoveRequest          `json:"move,omitempty"`
	Undo      *UndoRequest          `json:"undo,omitempty"`
	Accept    *ResolveReviewRequest `json:"accept,omitempty"`
}

// An Effect is an event that a write would lead to. The retirements that enforce would add come last.
type Effect struct {
	Named
	Type     events.Type    `json:"type"`
	Rule     events.Rule    `json:"rule,omitempty"`
	Reason   string         `json:"reason,omitempty"`
	Revision int            `json:"revision"`         // that the memory has now; 0 for a new one
	Before   *events.Record `json:"before,omitempty"` // none for a new memory
	After    *events.Record `json:"after,omitempty"`  // none if the event changes no memory
	// Warning names a field that would be saved but not understood, in the form of a FieldError.
	Warning string `json:"warning,omitempty"`
}
