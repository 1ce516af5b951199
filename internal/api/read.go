package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/projections/audit"
)

// Operations that only read.
const (
	Show   rpc.Op[ShowRequest, Shown]            = "show"
	List   rpc.Op[Selection, []*events.Record]   = "list"
	Search rpc.Op[SearchRequest, []SearchResult] = "search"
	Audit  rpc.Op[AuditRequest, AuditPage]       = "audit"
)

// A ShowRequest names a memory.
type ShowRequest struct {
	ID string `json:"id"`
	// Fresh takes in an edit of its file first, for a caller that is about to change it.
	Fresh bool `json:"fresh,omitempty"`
	// Branch asks for Shown.Unmerged. It is the one that the caller has checked out, or "" if there is none.
	Branch *string `json:"branch,omitempty"`
}

// Shown is one memory.
type Shown struct {
	Record   *events.Record `json:"record"`
	Revision int            `json:"revision"`
	Path     string         `json:"path,omitempty"` // of its view, from the project's root unless it is personal; none once cleaned
	Cues     []string       `json:"cues,omitempty"`

	Supersedes   []Supersession `json:"supersedes,omitempty"` // the latest first
	SupersededBy *Supersession  `json:"superseded_by,omitempty"`
	Confirmed    string         `json:"confirmed,omitempty"` // when it was last found to hold
	Unmerged     string         `json:"unmerged,omitempty"`  // as in a SearchResult
}

// A SearchRequest ranks the selected memories.
type SearchRequest struct {
	Among Selection `json:"among"`
	Query string    `json:"query"`
	Limit int       `json:"limit"`
	// Folder is where in the worktree the caller is. The memories about it come first.
	Folder string `json:"folder,omitempty"`
	Branch string `json:"branch,omitempty"` // that the caller has checked out
}

// A SearchResult is one memory that a search found.
type SearchResult struct {
	ID       string          `json:"id"`
	Category events.Category `json:"category"`
	Title    string          `json:"title"`
	Score    float64         `json:"score"`
	Snippet  string          `json:"snippet"`
	Status   events.Status   `json:"status"`
	Lapsed   string          `json:"lapsed,omitempty"`   // such as "superseded", if it says that it no longer applies
	Unmerged string          `json:"unmerged,omitempty"` // the branch on which it was saved, if that is another and is not merged
	Created  string          `json:"created_at"`

	Supersedes []Supersession `json:"supersedes,omitempty"` // the latest first
}

// An AuditRequest asks for the next lines of the audit trail.
type AuditRequest struct {
	ID     string       `json:"id,omitempty"` // only this memory
	Filter audit.Filter `json:"filter"`
	From   uint64       `json:"from,omitempty"`
	To     uint64       `json:"to,omitempty"`   // zero for the head
	Wait   bool         `json:"wait,omitempty"` // for a while, if From is past the head
}

// An AuditPage is some lines, and where the next page starts.
type AuditPage struct {
	Lines []audit.Line `json:"lines"`
	Next  uint64       `json:"next"`
	Done  bool         `json:"done"` // nothing more has been written yet
}
