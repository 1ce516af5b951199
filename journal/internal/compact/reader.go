package compact

import (
	"context"
	"crypto/sha256"
	"fmt"

	"daybook/events"
)

// maxChanges is far more than a record has. It bounds the work that one entry can ask of a Reader.
const maxChanges = 200

var errMisplaced = fmt.Errorf("%w: the parts of the body do not fit together", events.ErrDamaged)

// A Source returns a journal's entry as it is stored.
type Source func(ctx context.Context, seq uint64) (events.Entry, error)

// A Reader completes the events of one journal, in any order. It remembers the history that it last saw of each
// memory, so that reading a journal from its start asks the Source for next to nothing. It is not safe for
// concurrent use.
type Reader struct {
	source Source
	limit  int
	latest map[name]History
}

type name struct {
	category events.Category
	id       string
}

// NewReader returns a Reader that remembers up to limit memories, or all of them if limit is zero.
func NewReader(source Source, limit int) *Reader {
	return &Reader{source, limit, map[name]History{}}
}

// Complete returns the whole event and its history. A change whose entry was lost or erased is left out.
func (r *Reader) Complete(ctx context.Context, p Partial) (events.Event, History, error) {
	history, err := r.history(ctx, p)
	if err != nil || p.remainder == nil {
		return p.Event, history, err
	}
	e := p.Event
	if len(p.remainder.File) > 0 && p.hasAll(history) {
		_, e.Body.File, err = p.restore(history.changes, true)
	}
	e.Body.Record.Changes = history.changes
	return e, history, err
}

// Expand returns an entry with the event's own envelope and body. Its link stays, so it keeps its place in the chain.
// If a change is left out, the envelope names the body that remains.
func (r *Reader) Expand(ctx context.Context, entry events.Entry, seq uint64) (events.Entry, error) {
	if !isCompact(entry) {
		return entry, nil
	}
	p, err := Open(entry, seq)
	if err != nil {
		return events.Entry{}, err
	}
	entry.Envelope = p.envelope
	if p.Erased {
		return entry, nil
	}
	history, err := r.history(ctx, p)
	if err != nil {
		return events.Entry{}, err
	}
	entry.Body, _, err = p.restore(history.changes, p.hasAll(history))
	switch {
	case err != nil:
		return events.Entry{}, err
	case !p.hasAll(history):
		entry.Envelope = envelopeFor(entry.Body, entry.Envelope, p.Digest)
	case sha256.Sum256(entry.Body) != p.Digest:
		return events.Entry{}, errMisplaced
	}
	return entry, nil
}

func (p Partial) hasAll(h History) bool { return 2*len(h.changes) == len(p.remainder.Places) }

func (r *Reader) history(ctx context.Context, p Partial) (h History, err error) {
	if p.Body.Record == nil {
		return History{}, nil
	}
	memory := name{p.Body.Record.Category, p.Body.Record.ID}
	h = Whole(&p.Event)
	if p.remainder != nil {
		h, err = r.gather(ctx, p, r.latest[memory])
	}
	if err == nil && p.Type.IsRevision() {
		if r.limit > 0 && len(r.latest) >= r.limit {
			clear(r.latest)
		}
		r.latest[memory] = h
	}
	return h, err
}

// gather finds each change of a compact entry: in the entry itself, in a history that is known, or in the journal.
func (r *Reader) gather(ctx context.Context, p Partial, known History) (History, error) {
	places := p.remainder.Places
	h := History{changes: make([]events.Change, 0, len(places)/2), places: make([]place, 0, len(places)/2), seq: p.Seq}
	own := Whole(&p.Event)
	var fetched History
	for i := 0; i < len(places); i += 2 {
		at := place{p.Seq - places[i], places[i+1]}
		c, found := own.at(at)
		if !found {
			c, found = known.at(at)
		}
		if !found && fetched.seq != at.seq {
			var err error
			fetched, err = r.fetch(ctx, at.seq)
			if err != nil {
				return History{}, err
			}
		}
		if !found {
			c, found = fetched.at(at)
		}
		if found {
			h.changes, h.places = append(h.changes, c), append(h.places, at)
		}
	}
	return h, nil
}

// fetch returns the changes that one entry holds itself. One that was lost or erased has none.
func (r *Reader) fetch(ctx context.Context, seq uint64) (History, error) {
	entry, err := r.source(ctx, seq)
	if err != nil {
		return History{}, err
	}
	p, err := Open(entry, seq)
	if err != nil || p.Body.Record == nil {
		return History{seq: seq}, err
	}
	return Whole(&p.Event), nil
}
