package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// StartInit opens a run of init, and returns the event that its imports and captures name as their cause.
const StartInit rpc.Op[Caller, events.Ref] = "start-init"

// An InitReport is what init found, and what became or would become of it.
type InitReport struct {
	DryRun   bool          `json:"dry_run,omitempty"`
	Sources  []InitSource  `json:"sources"`
	Drafting *InitDrafting `json:"drafting,omitempty"`
	LeftOut  []LeftOut     `json:"left_out"`
	Undo     uint64        `json:"undo,omitempty"` // the event whose undo takes the run back
}

// An InitSource is a file or folder that is imported without a model.
type InitSource struct {
	Path string `json:"path"`
	ImportReport
}

// InitDrafting is the part of init that a drafter does.
type InitDrafting struct {
	Drafter  string        `json:"drafter"`
	Sessions int           `json:"sessions"`
	Commits  int           `json:"commits"`
	Calls    int           `json:"calls"` // of a model, at most
	USD      float64       `json:"estimate_usd"`
	Results  []string      `json:"results"`
	Status   CaptureStatus `json:"status"`
}

// LeftOut is something that init found and does not take in.
type LeftOut struct {
	What string `json:"what"`
	Why  string `json:"why"`
}
