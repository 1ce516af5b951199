package activity

import (
	"context"
	"iter"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/pack"
	"daybook/internal/lib/plain"
)

// A Stream stores encoded entries. It is an interface, so that code which only folds entries does not
// link the journal's server.
type Stream interface {
	Add(entry []byte)
	Read(ctx context.Context, after uint64) iter.Seq2[uint64, []byte]
	Last(ctx context.Context) (uint64, error)
}

// A Log is a project's activity. The zero Log drops what it is given.
type Log struct {
	stream Stream
	redact func(string) string
}

// NewLog returns the log in a stream. It passes the text of each error through redact.
func NewLog(stream Stream, redact func(string) string) Log { return Log{stream, redact} }

// Record adds an entry, at the present time.
func (l Log) Record(e Entry) {
	if l.stream == nil {
		return
	}
	e.Time, e.Session = events.At(clock.Now()), plain.Clip(e.Session, 200)
	e.Error = plain.Clip(l.redact(e.Error), 500)
	if data, err := pack.Marshal(&e); err == nil {
		l.stream.Add(data)
	}
}

// Read returns the entries after the given position, oldest first, each with its own position.
func (l Log) Read(ctx context.Context, after uint64) iter.Seq2[uint64, Entry] {
	return func(yield func(uint64, Entry) bool) {
		if l.stream == nil {
			return
		}
		for position, data := range l.stream.Read(ctx, after) {
			var e Entry
			if pack.Unmarshal(data, &e) == nil && !yield(position, e) {
				return
			}
		}
	}
}

// Last returns the position of the latest entry.
func (l Log) Last(ctx context.Context) (uint64, error) {
	if l.stream == nil {
		return 0, nil
	}
	return l.stream.Last(ctx)
}
