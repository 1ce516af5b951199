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
	Results   []ExplainedResult  `json:"results"`
	Passage   string             `json:"passage,omitempty"`    // of a long query, if that was taken for the whole
	Corrected string             `json:"corrected,omitempty"`  // the query, if typos in it were corrected
	NoMeaning string             `json:"no_meaning,omitempty"` // why only its words were compared
	Terms     []search.QueryTerm `json:"terms"`
	Gate      search.Gate        `json:"gate"`
}

// An ExplainedResult is a result and how it came about.
type ExplainedResult struct {
	SearchResult
	Words    float64               `json:"words"`    // the part of the score that shared words gave
	Meaning  float64               `json:"meaning"`  // the rest of it
	Matches  []search.Contribution `json:"matches"`  // which add up to the score
	Recalled bool                  `json:"recalled"` // whether the query, as a prompt, would bring it up
	Gate     search.Gate           `json:"gate"`     // the same for every result
}

// MeaningTerm is the term under which a result's matches list its Meaning. No word is spelled like it.
const MeaningTerm = "(meaning)"

// MeaningStatus says how far recall goes by meaning as well as by words.
type MeaningStatus struct {
	Vectors int    `json:"vectors"`         // memories that have one
	Pending int    `json:"pending"`         // memories whose vector is being computed
	Late    int    `json:"late"`            // texts that the running service could not encode in time
	Error   string `json:"error,omitempty"` // why the model is not in use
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
	Score    float64 `json:"score,omitempty"`
	Personal bool    `json:"personal,omitempty"`
}

// A LintRequest names the checkout whose files count.
type LintRequest struct {
	Worktree string `json:"worktree"`
}

// A LintResult has the memories that a person should look at again.
type LintResult struct {
	Stale   []StaleMemory `json:"stale"`
	Similar []SimilarPair `json:"similar"` // the closest first

	Contradictions []Contradiction `json:"contradictions"`
	Circular       []Named         `json:"circular"` // retired, each superseded by another of them
	Expiries       []Expiry        `json:"expiries"`
	Unconfirmed    []RecallCount   `json:"unconfirmed"`    // recalled often and never confirmed, the most often first
	NeverRecalled  []Named         `json:"never_recalled"` // as far back as the activity log goes
}

// A Contradiction is two memories of which a model found that they cannot both hold.
type Contradiction struct {
	Older Named `json:"older"`
	Newer Named `json:"newer"`
}

// An Expiry is an active constraint that has expired, or that never will because its date cannot be read.
type Expiry struct {
	Named
	Problem string `json:"problem"`
}

// A RecallCount is a memory and how often it was recalled.
type RecallCount struct {
	Named
	Recalls int `json:"recalls"`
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
