// Package activity records what the service did without changing a memory: recalls, triage scores,
// guard verdicts and timings. Nothing permanent depends on it, and recording never waits or fails.
//
// An entry holds no prompt, query word, title or content. It names memories by key, so erasing one
// leaves nothing of it here.
package activity

import "daybook/events"

// An Entry is one thing that happened.
type Entry struct {
	Time    events.Instant `json:"time"`
	Type    string         `json:"type"` // such as "retrieval.inject"
	Hook    string         `json:"hook,omitempty"`
	Session string         `json:"session,omitempty"`
	Millis  float64        `json:"duration_ms,omitempty"`

	Detail   string             `json:"detail,omitempty"`  // one of a few fixed words, never a user's text
	Numbers  map[string]float64 `json:"numbers,omitempty"` // scores and sizes, by fixed names
	Memories []Scored           `json:"memories,omitempty"`
	Ref      uint64             `json:"ref,omitempty"` // a random number that stands for a prompt
	Error    string             `json:"error,omitempty"`
}

// Scored is a memory and how well it matched.
type Scored struct {
	Key   events.Key `json:"key"`
	Score float64    `json:"score,omitempty"`
}
