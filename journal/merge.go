package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/journal/internal/frames"
)

// maxLost keeps a wild sequence number from making a salvage fill the disk.
const maxLost = 1 << 20

// A merge is the best of several copies, event by event, without the bodies that were erased.
// Checking, repairing, erasing, exporting and recovering are all this one walk.
type merge struct {
	replicas []replica // where two have different valid events, the earlier wins
	erasures erasures
	known    uint64 // so many events were committed, whatever the copies have
	limit    uint64 // if not zero, later events are ignored
	salvage  bool   // go on past an event that no copy has
	by       events.Command
	device   events.ID
}

// merged is what a merge found.
type merged struct {
	head      Head
	lamport   uint64
	sources   map[string]*source
	firstLost uint64 // the first event that no copy had intact
	lost      int
	carried   int // erasures that were added from outside the chain
}

func discard(frames.Frame) error { return nil }

// run passes the merged entries to emit. Unless it salvages, it ends at the first lost event.
func (m merge) run(ctx context.Context, emit func(frames.Frame) error) (*merged, error) {
	w := walk{merge: m, merged: &merged{sources: map[string]*source{}}, emit: emit, owed: map[events.ID]bool{}}
	for _, r := range m.replicas {
		s := &source{Fault: Fault{Copy: r.name}}
		var stop func()
		s.next, stop = iter.Pull(r.frames(&s.stray))
		defer stop()
		w.order, w.sources[r.name] = append(w.order, s), s
	}
	for m.limit == 0 || w.head.Seq < m.limit {
		if more, err := w.step(); cmp.Or(err, ctx.Err()) != nil {
			return w.merged, cmp.Or(err, ctx.Err())
		} else if !more {
			break
		}
	}
	if w.lost > 0 && !m.salvage {
		return w.merged, nil
	}
	return w.merged, w.carry()
}

type walk struct {
	merge
	*merged
	order []*source
	emit  func(frames.Frame) error

	follows events.Hash        // what the next event links to; after a gap this is not head's hash
	gap     bool               // the last event was lost, so the next cannot be checked against it
	owed    map[events.ID]bool // erasures that took a body and have not been seen in the chain
}

func (w *walk) step() (more bool, err error) {
	seq, end := w.head.Seq+1, w.known
	offers := make([]candidate, len(w.order))
	for i, s := range w.order {
		c := s.at(seq)
		switch _, erased := w.erasures.of[c.envelope.ID]; {
		case errors.Is(c.err, events.ErrNewerFormat):
			return false, c.err
		case c.err != nil:
		case len(c.Body) == 0 && !erased:
			c.err = errUnexcused
		case c.Prev() != w.follows && (!w.gap || s.astray):
			c.err = errUnchained
		}
		if offers[i] = c; !s.astray {
			end = max(end, s.current.Seq)
		}
	}
	best := slices.IndexFunc(offers, func(c candidate) bool { return c.err == nil })
	if best < 0 && seq > end {
		return false, nil
	}
	for i, s := range w.order {
		switch c := offers[i]; {
		case c.err != nil:
			s.fault(seq, c.err.Error())
		case c.Hash() != offers[best].Hash():
			s.forked, s.astray = true, true
			s.fault(seq, "it differs from the other copy")
		default:
			_, erased := w.erasures.of[c.envelope.ID]
			if s.astray = false; erased && len(c.Body) > 0 {
				s.unerased = true
			}
		}
	}
	if best >= 0 {
		return true, w.take(offers[best])
	}
	w.firstLost, w.gap = cmp.Or(w.firstLost, seq), true
	if w.lost++; !w.salvage {
		return false, nil
	} else if w.lost > maxLost {
		return false, fmt.Errorf("more than %d events are missing; there is too little to salvage", maxLost)
	}
	return true, w.add(w.by.Event(events.JournalLost))
}

func (w *walk) take(c candidate) error {
	w.follows, w.gap, w.lamport = c.Hash(), false, max(w.lamport, c.envelope.Lamport)
	if c.envelope.Type == events.MemoryErased {
		w.owed[c.envelope.ID] = false
	}
	entry, data := c.Entry, c.frame.Entry
	if by, erased := w.erasures.of[c.envelope.ID]; erased {
		if _, seen := w.owed[by]; !seen {
			w.owed[by] = true
		}
		entry.Body, data = nil, nil
	}
	if entry.Prev() != w.head.Hash {
		entry, data = entry.After(w.head.Hash), nil
	}
	if data == nil {
		data = entry.Bytes()
	}
	w.head = Head{w.head.Seq + 1, entry.Hash()}
	return w.emit(frames.Frame{Seq: w.head.Seq, Entry: data})
}

// add appends an event that no copy has.
func (w *walk) add(e events.Event) error {
	e.ID, e.Device, e.Lamport, e.Body.Salt = events.ID(ulid.Make()), w.device, w.lamport, newSalt()
	entry, err := events.Seal(&e, w.head.Hash)
	if err != nil {
		return err
	}
	w.head = Head{w.head.Seq + 1, entry.Hash()}
	return w.emit(frames.Frame{Seq: w.head.Seq, Entry: entry.Bytes()})
}

// carry repeats the erasures that the merged chain lacks, as when it is an older backup.
func (w *walk) carry() error {
	for _, e := range w.erasures.events {
		if w.owed[e.ID] {
			w.owed[e.ID], e.Cause = false, e.ID
			w.lamport++
			w.carried++
			if err := w.add(e); err != nil {
				return err
			}
		}
	}
	return nil
}
