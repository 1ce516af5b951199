package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/related"
	"daybook/projections/search"
)

// Operations that show what recall does, and what would mislead it.
const (
	Explain  rpc.Op[SearchRequest, Explanation] = "explain"
	Recalled rpc.Op[RecalledRequest, []Recall]  = "recalled"
	Lint     rpc.Op[LintRequest, LintResult]    = "doubt"
)

// Named is enough of a memory for a person to know it.
type Named struct {
	ID       string          `json:"id"`
	Category events.Category `json:"category"`
	Title    string          `json:"title"`
}

// Name returns what a person knows r by.
func Name(r *events.Record) Named { return Named{r.ID, r.Category, r.Title} }

func (n Named) String() string { return string(n.Category) + "/" + n.ID }

// An Explanation is a search, with the reasons for its scores and for what recall would make of the query.
type Explanation struct {
	Results []ExplainedResult  `json:"results"`
	Passage string             `json:"passage,omitempty"` // of a long query, if that was taken for the whole
	Terms   []search.QueryTerm `json:"terms"`
	Gate    search.Gate        `json:"gate"`
}

// An ExplainedResult is a result and how it came about.
type ExplainedResult struct {
	SearchResult
	Matches  []search.Contribution `json:"matches"`  // which add up to the score
	Recalled bool                  `json:"recalled"` // whether the query, as a prompt, would bring it up
	Gate     search.Gate           `json:"gate"`     // the same for every result
}

// A RecalledRequest asks for the latest recalls.
type RecalledRequest struct {
	Session string `json:"session,omitempty"` // only this one
	Limit   int    `json:"limit"`
}

// A Recall is what the model was given at one event.
type Recall struct {
	Time    string `json:"time"`
	Session string `json:"session"`
	Hook    string `json:"hook"`
	// Prompt is how a prompt began. It is only known to the service that answered it.
	Prompt     string           `json:"prompt,omitempty"`
	Memories   []RecalledMemory `json:"memories"`
	Silent     string           `json:"silent,omitempty"` // why nothing was given
	JudgeError string           `json:"judge_error,omitempty"`
}

// A RecalledMemory has no score if it was given as a standing rule.
type RecalledMemory struct {
	Named
	Score float64 `json:"score,omitempty"`
}

// A LintRequest names the checkout whose files count.
type LintRequest struct {
	Worktree string `json:"worktree"`
}

// A LintResult has the active memories that a person should look at again.
type LintResult struct {
	Stale   []StaleMemory `json:"stale"`
	Similar []SimilarPair `json:"similar"` // the closest first
}

// A StaleMemory has related files that are no longer as it knew them.
type StaleMemory struct {
	Named
	Files []related.Change `json:"files"`
}

// A SimilarPair is two memories that may repeat or contradict each other.
type SimilarPair struct {
	Memories [2]Named `json:"memories"`
	Score    float64  `json:"score"` // at most 1
}
