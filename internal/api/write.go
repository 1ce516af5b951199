package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// Operations that change memories.
const (
	Save      rpc.Op[SaveRequest, Written]     = "save"
	Update    rpc.Op[UpdateRequest, Written]   = "update"
	Move      rpc.Op[MoveRequest, Written]     = "move"
	Enforce   rpc.Op[EnforceRequest, Enforced] = "enforce"
	Collect   rpc.Op[CollectRequest, Cleaned]  = "gc"
	Configure rpc.Op[ConfigureRequest, None]   = "configure"
)

// A SaveRequest proposes a record or, if there is none, a sentence.
type SaveRequest struct {
	Caller   Caller          `json:"caller"`
	Category events.Category `json:"category,omitempty"`
	Record   []byte          `json:"record"` // as the user's file has it
	Sentence string          `json:"sentence,omitempty"`
	Tags     []string        `json:"tags,omitempty"`
	Files    []string        `json:"files,omitempty"`    // more related files
	Strength string          `json:"strength,omitempty"` // of a preference
	Severity string          `json:"severity,omitempty"` // of a constraint
	Cues     []string        `json:"cues,omitempty"`
	Force    bool            `json:"force,omitempty"`

	Supersedes string `json:"supersedes,omitempty"` // the id of the memory that it replaces
}

// An UpdateRequest lays a partial record over a memory.
type UpdateRequest struct {
	Caller     Caller   `json:"caller"`
	ID         string   `json:"id"`
	Patch      []byte   `json:"patch"`
	Sentence   string   `json:"sentence,omitempty"` // what it is to say instead; Patch is laid over that
	Whole      bool     `json:"whole,omitempty"`    // what Patch leaves out is cleared, not kept
	Exact      bool     `json:"exact,omitempty"`    // tags and related files can be dropped too; it takes no Cues
	Cues       []string `json:"cues,omitempty"`     // in place of those it has
	IfRevision *int     `json:"if_revision,omitempty"`
}

// A MoveRequest changes a memory's status. Type is the event that is wanted.
type MoveRequest struct {
	Caller     Caller      `json:"caller"`
	ID         string      `json:"id"`
	Type       events.Type `json:"type"`
	IfRevision *int        `json:"if_revision,omitempty"`
}

// Statuses of a write besides the last word of an event's type, such as "created" or "retired".
const (
	StatusRejected  = "rejected"
	StatusPending   = "pending" // committed, and dedup has not answered yet
	StatusHeld      = "held"    // it waits for review
	StatusUnchanged = "unchanged"
)

// Written is what became of a write.
type Written struct {
	Status   string          `json:"status"`
	ID       string          `json:"id"`
	Category events.Category `json:"category,omitempty"`
	Revision int             `json:"revision"`
	Seq      uint64          `json:"seq"`
	Similar  []string        `json:"similar"`
	Reason   string          `json:"reason,omitempty"`   // why it was rejected or held
	Redacted []string        `json:"redacted,omitempty"` // the rules that found a secret

	Superseded   *Named   `json:"superseded,omitempty"`    // the memory that a save replaced
	SupersededBy *Named   `json:"superseded_by,omitempty"` // the memory that replaced this one
	Nearest      []Named  `json:"nearest,omitempty"`       // to a new memory, which may reverse one of them
	Dropped      []string `json:"dropped,omitempty"`       // the related files that a confirmation found gone
}

// An EnforceRequest applies the limits now. Zero values stand for what is configured.
type EnforceRequest struct {
	Caller      Caller          `json:"caller"`
	Category    events.Category `json:"category,omitempty"`
	MaxRetained int             `json:"max_retained,omitempty"`
	MaxRetire   int             `json:"max_retire,omitempty"`
	DryRun      bool            `json:"dry_run,omitempty"`
}

// Enforced is the result of Enforce. The counts are of the category asked for, else of summaries.
type Enforced struct {
	Retired     []string `json:"retired"`
	ActiveCount int      `json:"active_count"`
	MaxRetained int      `json:"max_retained"`
	DryRun      bool     `json:"dry_run,omitempty"`
}

// A CollectRequest cleans the retired memories whose grace period is over.
type CollectRequest struct {
	Caller Caller `json:"caller"`
	DryRun bool   `json:"dry_run,omitempty"`
}

// Cleaned is the result of Collect.
type Cleaned struct {
	Cleaned []string `json:"cleaned"`
	Waiting int      `json:"waiting"` // retired, and still within the grace period
	DryRun  bool     `json:"dry_run,omitempty"`
}

// A ConfigureRequest records that a key of the project's configuration was set.
type ConfigureRequest struct {
	Caller  Caller         `json:"caller"`
	Setting events.Setting `json:"setting"`
}
