package api

import "daybook/internal/api/rpc"

// Operations that say whether a memory still holds. Undo takes each back by the Seq of its result.
const (
	Supersede rpc.Op[SupersedeRequest, Written] = "supersede"
	Confirm   rpc.Op[ConfirmRequest, Written]   = "confirm"
	KeepBoth  rpc.Op[KeepBothRequest, Written]  = "keep-both"
)

// StatusSuperseded is the status of a write that retired a memory in favour of another.
const StatusSuperseded = "superseded"

// A SupersedeRequest retires the memory Old, and links it to the memory New.
type SupersedeRequest struct {
	Caller     Caller `json:"caller"`
	Old        string `json:"old"`
	New        string `json:"new"`
	IfRevision *int   `json:"if_revision,omitempty"` // of Old
}

// A ConfirmRequest says that a memory still holds, in the caller's worktree as it is now.
type ConfirmRequest struct {
	Caller     Caller `json:"caller"`
	ID         string `json:"id"`
	KeepFiles  bool   `json:"keep_files,omitempty"` // otherwise it loses the related files that are gone
	IfRevision *int   `json:"if_revision,omitempty"`
}

// A KeepBothRequest takes a pair of memories out of review, until either is reworded.
type KeepBothRequest struct {
	Caller Caller    `json:"caller"`
	IDs    [2]string `json:"ids"`
}

// A Supersession is the memory at the other end of a link, and when the link was made.
type Supersession struct {
	Named
	Time string `json:"time"`
}
