package events

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/internal/lib/jsondoc"
)

// RuleUndo marks a revision that takes back the one that is its cause.
const RuleUndo Rule = "undo"

// Undo takes back the revision that turned before into after, on m as it is now. Each field that the
// revision changed gets exactly its earlier value, which Update would not allow for tags and files.
// Other fields keep what later revisions gave them. Where before is nil, the memory is retired.
//
// It returns ErrConflict if a later revision changed one of those fields again, and ErrUnchanged if
// there is nothing left to take back.
func (c Command) Undo(m, before, after *Memory) (Event, error) {
	c = c.undoing(after.Head.Ref)
	if before == nil {
		return c.undoCreation(m, after)
	}

	now := m.Record.comparedFields()
	var earlier, content []jsondoc.Member
	var conflicts []string
	for _, d := range Compare(before.Record, after.Record) {
		switch name, inContent := strings.CutPrefix(d.Field, contentPrefix); {
		case bytes.Equal(member(now, d.Field), d.Old):
		case !bytes.Equal(member(now, d.Field), d.New):
			conflicts = append(conflicts, d.Field)
		case inContent:
			content = append(content, jsondoc.Member{Key: name, Value: d.Old})
		default:
			earlier = append(earlier, jsondoc.Member{Key: name, Value: d.Old})
		}
	}
	if len(conflicts) > 0 {
		return Event{}, conflictError(conflicts)
	}
	r := m.Record.Clone()
	if err := errors.Join(parseFields(r.fields(true), earlier, true), parseFields(r.Content.fields(), content, true)); err != nil {
		return Event{}, err
	}
	if m.Record.Status == StatusRetired && r.Status == StatusRetired { // it may have lost only its link
		r.RetiredReason = cmp.Or(r.RetiredReason, before.Record.RetiredReason)
	}
	e, err := c.replace(m, r)
	if err == nil && slices.Equal(m.Notes.Cues, after.Notes.Cues) {
		e.Body.Notes.Cues = before.Notes.Cues
		// The cues that after gave would stay in force if the wording stays, unless the earlier ones are given anew.
		e.Body.Notes.NewCues = after.Cued && r.Wording() == after.Record.Wording()
	}
	return e, err
}

// undoing returns the command that takes back an event.
func (c Command) undoing(event Ref) Command {
	c.Rule, c.Cause = RuleUndo, event
	c.Reason = cmp.Or(c.Reason, fmt.Sprintf("Undoes event %d", event.Seq))
	return c
}

// Prefer resolves a conflict in favour of the revision that lost: it gives m the content and the status of
// loser.
func (c Command) Prefer(m *Memory, loser *Event) (Event, error) {
	c.Cause = loser.Ref()
	c.Reason = cmp.Or(c.Reason, "Prefers the concurrent change by "+loser.Author().String())
	r, wanted := m.Record.Clone(), loser.Body.Record.Clone()
	if wanted.Category != r.Category {
		return Event{}, &FieldError{"category", "cannot change"}
	}
	r.Status, r.Title, r.Tags, r.RelatedFiles = wanted.Status, wanted.Title, wanted.Tags, wanted.RelatedFiles
	r.Confidence, r.Content, r.RetiredReason = wanted.Confidence, wanted.Content, wanted.RetiredReason
	return c.replace(m, r)
}

func (c Command) undoCreation(m, created *Memory) (Event, error) {
	if m.Record.Status == StatusRetired {
		return Event{}, ErrUnchanged
	}
	var conflicts []string
	for _, d := range Compare(created.Record, m.Record) {
		conflicts = append(conflicts, d.Field)
	}
	if len(conflicts) > 0 {
		return Event{}, conflictError(conflicts)
	}
	r := m.Record.Clone()
	r.Status = StatusRetired
	return c.replace(m, r)
}

// A conflictError is an ErrConflict that names the fields.
type conflictError []string

func (c conflictError) Error() string { return strings.Join(c, ", ") + " changed since" }
func (conflictError) Unwrap() error   { return ErrConflict }

// replace revises m to say what r says and to have its status, in one event. It keeps r.
func (c Command) replace(m *Memory, r *Record) (Event, error) {
	from, to, now := m.Record.Status, r.Status, c.Now.stamp()
	link := r.supersession()
	r.Status = from
	changes := differences(m.Record, r, now)
	if len(changes) > 0 {
		r.UpdatedAt = now
		r.TimesUpdated++
		r.logChanges(slices.Insert(changes, 0, Change{Date: now, Summary: c.Reason})...)
	}
	switch {
	case len(r.JSON()) > MaxRecordBytes:
		return Event{}, ErrTooLarge
	case from != to:
		e, err := c.moveTo(m, r, to)
		if err == nil && link != "" {
			e.Body.Record.RetiredReason = link
		}
		return e, err
	case len(changes) == 0:
		return Event{}, ErrUnchanged
	case m.Cleaned():
		return Event{}, m.Inactive()
	}
	return c.revise(m, MemoryUpdated, r), nil
}

// moveTo is Move to any other status, with r as the record.
func (c Command) moveTo(m *Memory, r *Record, to Status) (Event, error) {
	t := map[Status]Type{StatusActive: MemoryRestored, StatusRetired: MemoryRetired, StatusArchived: MemoryArchived}[to]
	if to == StatusActive && r.Status == StatusArchived {
		t = MemoryUnarchived
	}
	moved := *m
	moved.Record, r.Status = r, transitions[t].from // an edited file can go straight from retired to archived
	return c.Move(&moved, t)
}
