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
	known    uint64 // the number of events known to be committed, even if the copies have fewer
	limit    uint64 // if not zero, later events are ignored
	salvage  bool   // go on past an event that no copy has
	by       events.Command
	device   events.ID
}

// merged is what a merge found.
type merged struct {
	head             Head
	lamport          uint64
	sources          map[string]*source
	firstLost        uint64 // the first event that no copy had intact
	lost             int
	repeatedErasures int // erasures that the chain lacked, and that were appended to it
}

func discard(frames.Frame) error { return nil }

// run passes the merged entries to emit. Unless it salvages, it ends at the first lost event.
func (m merge) run(ctx context.Context, emit func(frames.Frame) error) (*merged, error) {
	w := walk{merge: m, merged: &merged{sources: map[string]*source{}}, emit: emit, unseenErasures: map[events.ID]bool{}}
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
	return w.merged, w.repeatErasures()
}

type walk struct {
	merge
	*merged
	order []*source
	emit  func(frames.Frame) error

	follows        events.Hash        // what the next event links to; after a gap this is not head's hash
	gap            bool               // the last event was lost, so the next cannot be checked against it
	unseenErasures map[events.ID]bool // true for an erasure that removed a body but has not been met in the chain
}

func (w *walk) step() (more bool, err error) {
	seq, end := w.head.Seq+1, w.known
	candidates := make([]candidate, len(w.order))
	for i, s := range w.order {
		c := s.at(seq)
		_, erased := w.erasures.of[c.envelope.ID]
		switch {
		case errors.Is(c.err, events.ErrNewerFormat):
			return false, c.err
		case c.err != nil:
		case len(c.Body) == 0 && !erased:
			c.err = errBodyMissing
		case c.Prev() != w.follows && (!w.gap || s.diverged):
			c.err = errUnchained
		}
		if erased && len(c.Body) > 0 {
			s.unerased = true
		}
		candidates[i] = c
		if !s.diverged {
			end = max(end, s.current.Seq)
		}
	}
	best := slices.IndexFunc(candidates, func(c candidate) bool { return c.err == nil })
	if best < 0 && seq > end {
		return false, nil
	}
	for i, s := range w.order {
		switch c := candidates[i]; {
		case c.err != nil:
			s.fault(seq, c.err.Error())
		case c.Hash() != candidates[best].Hash():
			s.forked, s.diverged = true, true
			s.fault(seq, "it differs from the other copy")
		default:
			s.diverged = false
		}
	}
	if best >= 0 {
		return true, w.take(candidates[best])
	}
	w.firstLost, w.gap = cmp.Or(w.firstLost, seq), true
	w.lost++
	if !w.salvage {
		return false, nil
	} else if w.lost > maxLost {
		return false, fmt.Errorf("more than %d events are missing; there is too little to salvage", maxLost)
	}
	return true, w.add(w.by.Event(events.JournalLost))
}

func (w *walk) take(c candidate) error {
	w.follows, w.gap, w.lamport = c.Hash(), false, max(w.lamport, c.envelope.Lamport)
	if c.envelope.Type == events.MemoryErased {
		w.unseenErasures[c.envelope.ID] = false
	}
	entry, data := c.Entry, c.frame.Entry
	if by, erased := w.erasures.of[c.envelope.ID]; erased {
		if _, seen := w.unseenErasures[by]; !seen {
			w.unseenErasures[by] = true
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

// repeatErasures appends the erasures that the merged chain lacks, as when it comes from an older backup.
func (w *walk) repeatErasures() error {
	for _, e := range w.erasures.events {
		if w.unseenErasures[e.ID] {
			w.unseenErasures[e.ID], e.Cause = false, e.ID
			w.lamport++
			w.repeatedErasures++
			if err := w.add(e); err != nil {
				return err
			}
		}
	}
	return nil
}
