package events

import (
	"cmp"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"daybook/internal/lib/plain"
)

// RuleSuperseded marks the retirement of a memory that another has replaced.
const RuleSuperseded Rule = "superseded"

// supersededBy begins the retired_reason of a superseded memory, and its successor's FileKey follows.
//
// The link is in the record, so that it travels in the memory's file and every release accepts it. It is a key
// and not an id, so that erasing the successor leaves none of its words behind.
const supersededBy = "Superseded by memory "

// statusSuperseded is what a decision's own status becomes.
const statusSuperseded = "superseded"

// FileKey returns the key that a clone gives m when it adopts m's file. That is m's own key, unless its
// created_at was filled in or edited after it was created.
func (m *Memory) FileKey() Key {
	return KeyOf(m.Record.Category, cmp.Or(m.Minted, m.Record.ID), m.Record.CreatedAt)
}

// SupersededBy returns the FileKey of the memory that replaced r, and false if r is not superseded.
func (r *Record) SupersededBy() (successor Key, ok bool) {
	rest, linked := strings.CutPrefix(r.RetiredReason, supersededBy)
	digits := hex.EncodedLen(len(successor))
	if !linked || r.Status != StatusRetired || len(rest) < digits {
		return Key{}, false
	}
	_, err := hex.Decode(successor[:], []byte(rest[:digits]))
	return successor, err == nil
}

// supersession returns the retired_reason of a superseded record, and "" for any other.
func (r *Record) supersession() string {
	if _, ok := r.SupersededBy(); ok {
		return r.RetiredReason
	}
	return ""
}

// Supersede retires old, and links it to the memory that replaces it. One that is retired already only gets the
// link. The caller sees to it that successor is active, or leads to an active memory other than old.
func (c Command) Supersede(old, successor *Memory) (Event, error) {
	switch linked, _ := old.Record.SupersededBy(); {
	case old.Key == successor.Key:
		return Event{}, errors.New("a memory cannot supersede itself")
	case linked == successor.FileKey():
		return Event{}, ErrUnchanged
	case old.Record.Status == StatusArchived:
		return Event{}, old.Inactive()
	}
	reason := supersededBy + successor.FileKey().String()
	if c.Reason != "" {
		reason += ": " + c.Reason
	}
	r, now := old.Record.Clone(), c.Now.stamp()
	if decision, ok := r.Content.(*Decision); ok {
		decision.Status = statusSuperseded
	}
	r.logChanges(differences(old.Record, r, now)...)
	r.logChanges(Change{now, reason, statusField, rawJSON(r.Status), rawJSON(StatusRetired)})
	r.Status, r.UpdatedAt = StatusRetired, now
	r.RetiredAt, r.RetiredReason = now, plain.Clip(reason, maxSummary)
	c.Rule = RuleSuperseded
	return c.revise(old, MemoryRetired, r), nil
}

// reinstate gives a superseded decision back the status that Supersede took from it.
func (r *Record) reinstate(now string) {
	const field = contentPrefix + "status"
	decision, ok := r.Content.(*Decision)
	if !ok || decision.Status != statusSuperseded || r.supersession() == "" {
		return
	}
	for _, change := range slices.Backward(r.Changes) {
		if change.Field != field {
			continue
		}
		earlier := scalar(change.OldValue)
		if slices.Contains(decisionStatuses, earlier) {
			decision.Status = earlier
			r.logChanges(Change{now, field + " changed", field, rawJSON(statusSuperseded), rawJSON(earlier)})
		}
		return
	}
}
