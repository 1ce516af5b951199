// Package activity records what the service did without changing a memory: recalls, triage scores,
// guard verdicts and timings. Nothing permanent depends on it, and recording never waits or fails.
//
// An entry holds no prompt, query word, title or content. It names memories by key, so erasing one
// leaves nothing of it here.
package activity

import (
	"context"
	"iter"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/pack"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/journal"
)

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

// A Log is a project's activity. The zero Log drops what it is given.
type Log struct{ Stream *journal.Activity }

// Record adds an entry, at the present time.
func (l Log) Record(e Entry) {
	if l.Stream == nil {
		return
	}
	e.Time, e.Session = events.At(clock.Now()), plain.Clip(e.Session, 200)
	e.Error = plain.Clip(secrets.Text(e.Error), 500)
	if data, err := pack.Marshal(&e); err == nil {
		l.Stream.Add(data)
	}
}

// Read returns the entries after the given position, oldest first, each with its own position.
func (l Log) Read(ctx context.Context, after uint64) iter.Seq2[uint64, Entry] {
	return func(yield func(uint64, Entry) bool) {
		if l.Stream == nil {
			return
		}
		for position, data := range l.Stream.Read(ctx, after) {
			var e Entry
			if pack.Unmarshal(data, &e) == nil && !yield(position, e) {
				return
			}
		}
	}
}

// Last returns the position of the latest entry.
func (l Log) Last(ctx context.Context) (uint64, error) {
	if l.Stream == nil {
		return 0, nil
	}
	return l.Stream.Last(ctx)
}
