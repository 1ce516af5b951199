package api

import (
	"daybook/events"
	"daybook/internal/rpc"
)

// Operations on what waits for a person's judgement.
const (
	Review rpc.Op[None, Reviewed]         = "review"
	Settle rpc.Op[SettleRequest, Written] = "settle"
)

// Reviewed is all that deserves a person's look.
type Reviewed struct {
	Held []HeldDraft `json:"held"`
}

// A HeldDraft is a draft that is not recalled until a person accepts it.
type HeldDraft struct {
	Seq      uint64          `json:"seq"` // of its memory.held event
	ID       string          `json:"id"`  // that it has, or would get
	Action   string          `json:"action"`
	Category events.Category `json:"category"`
	Title    string          `json:"title"`
	Reason   string          `json:"reason"` // why it is held
	Session  string          `json:"session"`
	Time     string          `json:"time"`
	Evidence []string        `json:"evidence"`
	Record   *events.Record  `json:"record,omitempty"`
}

// A SettleRequest accepts or rejects the held draft with the given Seq.
type SettleRequest struct {
	Caller Caller `json:"caller"`
	Seq    uint64 `json:"seq"`
	Accept bool   `json:"accept,omitempty"`
}
