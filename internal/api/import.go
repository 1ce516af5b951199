package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// Operations that carry memories between projects and tools.
const (
	Import rpc.Op[ImportRequest, []Imported] = "import"
	Export rpc.Op[Selection, []Portable]     = "export"
	// Digest returns what the standing rules ask for, the most binding first.
	Digest rpc.Op[DigestRequest, []string] = "digest"
)

// A Portable is a memory without its history in the journal.
//
// A record with an updated_at was a memory elsewhere, and is taken with its own status, times and
// changes. One without was made from a document.
type Portable struct {
	Record *events.Record `json:"record"`
	Notes  events.Notes   `json:"notes,omitempty"`
	// Successions are those that it takes part in. Both items list one, since either may come in the later batch.
	Successions []Succession `json:"successions,omitempty"`
}

// A Succession says that one imported decision replaces another. It names each by its Notes.Source.
type Succession struct {
	Older string `json:"older"`
	Newer string `json:"newer"`
}

// An ImportRequest offers one batch of items, each named by its Notes.Source.
// The batches of one import have the same Caller.Request.
type ImportRequest struct {
	Caller Caller     `json:"caller"`
	Items  []Portable `json:"items"`
	DryRun bool       `json:"dry_run,omitempty"`
	Last   bool       `json:"last,omitempty"`

	Cause events.Ref `json:"cause,omitzero"` // the run of init that it belongs to
	Redo  bool       `json:"redo,omitempty"` // bring back the items whose import was undone
}

// Statuses of an imported item, besides StatusUnchanged.
const (
	StatusCreated = "created"
	StatusUpdated = "updated"
	StatusSkipped = "skipped"
)

// Imported is what became of one item.
type Imported struct {
	Item     string          `json:"item"` // where it is in its source, such as a file's name
	Status   string          `json:"status"`
	ID       string          `json:"id,omitempty"` // of the memory that it became, changed or matched
	Category events.Category `json:"category,omitempty"`
	Reason   string          `json:"reason,omitempty"`   // why it was skipped
	Warnings []string        `json:"warnings,omitempty"` // what in it could not be read
	Redacted []string        `json:"redacted,omitempty"` // the rules that found a secret
}

// An ImportReport is what became of a whole source.
type ImportReport struct {
	Kind      string     `json:"kind"`
	DryRun    bool       `json:"dry_run,omitempty"`
	Created   int        `json:"created"`
	Updated   int        `json:"updated"`
	Unchanged int        `json:"unchanged"`
	Skipped   int        `json:"skipped"`
	Items     []Imported `json:"items"`
}

// Add counts and lists an item.
func (r *ImportReport) Add(item Imported) {
	r.Items = append(r.Items, item)
	switch item.Status {
	case StatusCreated:
		r.Created++
	case StatusUpdated:
		r.Updated++
	case StatusUnchanged:
		r.Unchanged++
	default:
		r.Skipped++
	}
}

// A DigestRequest asks for the standing rules that AGENTS.md lacks.
type DigestRequest struct {
	Text string `json:"text"` // of that file, without daybook's part
}
