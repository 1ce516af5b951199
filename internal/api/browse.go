package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/related"
	"daybook/projections/audit"
)

// Operations that read a screenful at a time, however large the store is.
const (
	Browse    rpc.Op[BrowseRequest, Browsed]             = "browse"
	Revisions rpc.Op[RevisionsRequest, RevisionLog]      = "revisions"
	Timeline  rpc.Op[TimelineRequest, TimelinePage]      = "timeline"
	Entry     rpc.Op[Position, EntryDetail]              = "entry"
	Head      rpc.Op[HeadRequest, HeadResult]            = "head"
	Staleness rpc.Op[StalenessRequest, []related.Change] = "staleness"
)

// A HeadRequest asks where the journal ends.
type HeadRequest struct {
	// Known makes the answer wait for a while, as long as it would be this.
	Known *uint64 `json:"known,omitempty"`
}

// A HeadResult is where the journal and the activity log end.
type HeadResult struct {
	Seq      uint64 `json:"seq"`
	Activity uint64 `json:"activity"`
	// Types has the type of each event after Known. If those are very many, it has every type.
	Types []events.Type `json:"types,omitempty"`
}

// A StalenessRequest asks which related files of a memory have changed much, or are gone, in a checkout.
type StalenessRequest struct {
	ID       string `json:"id"`
	Worktree string `json:"worktree"`
}

// A Position is a sequence number.
type Position struct {
	Seq uint64 `json:"seq"`
}

// A BrowseRequest asks for some of the selected memories: the best matches of Query first or, without
// one, the most recently changed.
type BrowseRequest struct {
	Among  Selection `json:"among"`
	Tag    string    `json:"tag,omitempty"`
	Query  string    `json:"query,omitempty"`
	At     Point     `json:"at"` // zero for now
	Offset uint      `json:"offset,omitempty"`
}

// Browsed is one page of memories.
type Browsed struct {
	Rows     []Row  `json:"rows"`
	Total    int    `json:"total"` // on all pages
	PageSize int    `json:"page_size"`
	Seq      uint64 `json:"seq"`    // of the last event that it reflects
	Stored   int    `json:"stored"` // memories in all
	// Tally counts the memories that fit the query and the tag, whichever status and category were asked for.
	Tally map[events.Status]map[events.Category]int `json:"tally"`
}

// A Row is a memory in brief.
type Row struct {
	ID       string          `json:"id"`
	Category events.Category `json:"category"`
	Title    string          `json:"title"`
	Status   events.Status   `json:"status"`
	Lapsed   string          `json:"lapsed,omitempty"` // as in a SearchResult
	Snippet  string          `json:"snippet"`
	Tags     []string        `json:"tags"`
	Updated  string          `json:"updated"`
	Revision int             `json:"revision"`
}

// A RevisionsRequest asks for a memory's latest revisions.
type RevisionsRequest struct {
	ID     string `json:"id"`
	Before uint64 `json:"before,omitempty"` // only those before this sequence number
}

// A RevisionLog is some revisions of a memory, newest first.
type RevisionLog struct {
	Revisions []Revision `json:"revisions"`
	Next      uint64     `json:"next,omitempty"` // the Before of the next page, if there is one
}

// A Revision is an event with the record that it carries and the one that this replaced. Either is
// absent if there was none, or if it has been erased.
type Revision struct {
	audit.Line
	Number   int            `json:"number,omitempty"` // among its memory's revisions, from 1
	Record   *events.Record `json:"record,omitempty"`
	Previous *events.Record `json:"previous,omitempty"`
	Undoable bool           `json:"undoable,omitempty"` // an undo would change the memory, and nothing is in its way
}

// A TimelineRequest asks for the latest events between two sequence numbers, neither included.
type TimelineRequest struct {
	Filter audit.Filter `json:"filter"`
	After  uint64       `json:"after,omitempty"`
	Before uint64       `json:"before,omitempty"` // zero for up to the head
}

// A TimelinePage is some lines, newest first. A rare filter can leave it empty and still have a Next.
type TimelinePage struct {
	Lines []audit.Line `json:"lines"`
	Top   uint64       `json:"top"`            // the latest event that was considered
	Next  uint64       `json:"next,omitempty"` // the Before of the next page, if there is one
}

// An EntryDetail is one event among those that led to it and came of it.
type EntryDetail struct {
	Revision
	Erased   bool             `json:"erased,omitempty"`
	Run      *events.AgentRun `json:"run,omitempty"`
	Evidence []string         `json:"evidence,omitempty"`
	Causes   []audit.Line     `json:"causes"`  // the nearest first
	Effects  []audit.Line     `json:"effects"` // those that followed soon after
}
