package events

import (
	"cmp"
	"fmt"

	"daybook/internal/lib/plain"
)

type transition struct {
	from, to Status
	summary  string
}

var transitions = map[Type]transition{
	MemoryRetired:    {StatusActive, StatusRetired, "Retired"},
	MemoryArchived:   {StatusActive, StatusArchived, "Archived"},
	MemoryUnarchived: {StatusArchived, StatusActive, "Unarchived"},
	MemoryRestored:   {StatusRetired, StatusActive, "Restored"},
}

// reviveCommands is the command that makes a memory active again.
var reviveCommands = map[Status]string{StatusRetired: "restore", StatusArchived: "unarchive"}

// Move retires, archives, unarchives or restores m, according to t.
func (c Command) Move(m *Memory, t Type) (Event, error) {
	move, ok := transitions[t]
	switch status := m.Record.Status; {
	case !ok:
		return Event{}, fmt.Errorf("%s is not a change of status", t)
	case status == StatusActive && t == MemoryUnarchived:
		return Event{}, fmt.Errorf("it is %s, not %s", status, move.from)
	case status == move.to:
		return Event{}, ErrUnchanged
	case status != move.from:
		return Event{}, m.Inactive()
	}

	r, now := m.Record.Clone(), c.Now.stamp()
	reason := plain.Clip(cmp.Or(c.Reason, "No reason given"), maxSummary)
	r.reinstate(now)
	r.Status, r.UpdatedAt = move.to, now
	r.RetiredAt, r.RetiredReason, r.ArchivedAt, r.ArchivedReason = "", "", "", ""
	switch move.to {
	case StatusRetired:
		r.RetiredAt, r.RetiredReason = now, reason
	case StatusArchived:
		r.ArchivedAt, r.ArchivedReason = now, reason
	}
	if c.Reason != "" {
		move.summary += ": " + c.Reason
	}
	r.logChanges(Change{now, move.summary, "record_status", rawJSON(move.from), rawJSON(move.to)})
	return c.revise(m, t, r), nil
}

// Inactive returns the error for a command that needs m to be active, which it is not.
func (m *Memory) Inactive() error {
	r := m.Record
	return fmt.Errorf(`%s is %s; bring it back with "daybook %s %[1]s"`, r.ID, r.Status, reviveCommands[r.Status])
}

// Clean takes a retired memory out of the views.
func (c Command) Clean(m *Memory) (Event, error) {
	if m.Record.Status != StatusRetired || m.Cleaned() {
		return Event{}, ErrUnchanged
	}
	return c.revise(m, MemoryCleaned, m.Record), nil
}
