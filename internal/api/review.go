package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// Operations on what waits for a person's judgement.
const (
	Review        rpc.Op[None, Reviewed]                = "review"
	ResolveReview rpc.Op[ResolveReviewRequest, Written] = "settle"
)

// Reviewed is all that deserves a person's look.
type Reviewed struct {
	Held      []HeldDraft `json:"held"`
	Conflicts []Conflict  `json:"conflicts"`
}

// A Conflict is a change that lost to one that was made on another device at the same time.
type Conflict struct {
	Seq      uint64              `json:"seq"` // of the revision that lost
	ID       string              `json:"id"`
	Category events.Category     `json:"category"`
	Title    string              `json:"title"`
	Author   events.Actor        `json:"author"`
	Time     string              `json:"time"`
	Record   *events.Record      `json:"record"` // as that revision had it
	Fields   []events.Difference `json:"fields"` // from the record in force to that one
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

	Fields  []events.Difference `json:"fields,omitempty"`  // that accepting an update would change
	Refusal string              `json:"refusal,omitempty"` // why it can no longer be accepted

	Supersedes *Named `json:"supersedes,omitempty"` // the memory that accepting it retires
}

// A ResolveReviewRequest accepts or rejects the held draft or the conflict with the given Seq.
type ResolveReviewRequest struct {
	Caller Caller `json:"caller"`
	Seq    uint64 `json:"seq"`
	Accept bool   `json:"accept,omitempty"`
}
