package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// Operations on the past.
const (
	ShowAt  rpc.Op[ShowAtRequest, Shown]            = "show-at"
	ListAt  rpc.Op[ListAtRequest, []*events.Record] = "list-at"
	ViewsAt rpc.Op[Point, PastViews]                = "views-at"
	Diff    rpc.Op[DiffRequest, []Changed]          = "diff"
	Undo    rpc.Op[UndoRequest, Undone]             = "undo"
)

// A ShowAtRequest names a memory as it was at a point.
type ShowAtRequest struct {
	ID string `json:"id"`
	At Point  `json:"at"`
}

// A ListAtRequest selects memories by what they were at a point.
type ListAtRequest struct {
	Among Selection `json:"among"`
	At    Point     `json:"at"`
}

// PastViews is the memory folder after the journal's first Seq events.
type PastViews struct {
	Seq      uint64            `json:"seq"`
	Memories int               `json:"memories"`
	Files    map[string][]byte `json:"files"` // by path within the folder
}

// A DiffRequest compares two points or, if neither is given, two revisions of one memory.
type DiffRequest struct {
	ID   string `json:"id,omitempty"` // only this memory
	From Point  `json:"from"`         // zero for the start
	To   Point  `json:"to"`           // zero for now

	FromRevision *int `json:"from_revision,omitempty"` // nil for the one before ToRevision
	ToRevision   *int `json:"to_revision,omitempty"`   // nil for the latest
}

// Changed is how one memory differs between two revisions. At revision 0 it did not exist.
type Changed struct {
	ID           string              `json:"id"`
	Category     events.Category     `json:"category"`
	FromRevision int                 `json:"from_revision"`
	ToRevision   int                 `json:"to_revision"`
	Fields       []events.Difference `json:"fields"`
}

// An UndoRequest takes back the event at Seq, or else all that a session changed.
type UndoRequest struct {
	Caller  Caller `json:"caller"`
	Seq     uint64 `json:"seq,omitempty"`
	Session string `json:"session,omitempty"`
	DryRun  bool   `json:"dry_run,omitempty"`
}

// Undone is the result of Undo.
type Undone struct {
	Steps  []UndoStep `json:"undone"` // the latest event first
	DryRun bool       `json:"dry_run,omitempty"`
}

// An UndoStep is one event that takes back another.
type UndoStep struct {
	Undoes   uint64              `json:"undoes"`
	Seq      uint64              `json:"seq,omitempty"` // none in a dry run
	Type     events.Type         `json:"type"`
	ID       string              `json:"id"`
	Category events.Category     `json:"category"`
	Fields   []events.Difference `json:"fields"`
}
