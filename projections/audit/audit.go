// Package audit reads the journal as an account of who did what, when and why. It keeps nothing: a
// line is a function of its event and the name of the memory that the event concerns.
package audit

import (
	"slices"
	"strings"

	"daybook/events"
)

// A Line is one event, without the text of its memory.
type Line struct {
	Seq      uint64          `json:"seq"`
	ID       string          `json:"id"`
	Time     string          `json:"time"`
	Type     events.Type     `json:"type"`
	Actor    events.Actor    `json:"actor"`
	Device   string          `json:"device"`
	Via      string          `json:"via,omitempty"`   // the member of the team who sent it here
	Memory   string          `json:"memory"`          // its slug
	Other    string          `json:"other,omitempty"` // the slug of its successor, or of the other memory of a pair
	Reason   string          `json:"reason"`
	Cause    string          `json:"cause"` // the id of the event that this one answers
	CauseSeq uint64          `json:"cause_seq,omitempty"`
	Rule     events.Rule     `json:"rule,omitempty"`
	Author   *events.Actor   `json:"author,omitempty"` // who made the proposal that a consumer answered
	Category events.Category `json:"category,omitempty"`
	Title    string          `json:"title,omitempty"`
	Branch   string          `json:"branch,omitempty"`
	Commit   string          `json:"commit,omitempty"`
	Redacted []string        `json:"redacted,omitempty"`

	// Committed says that the change was adopted from Commit, whose author and subject follow if git knew them.
	Committed    bool   `json:"committed,omitempty"`
	CommitAuthor string `json:"commit_author,omitempty"`
	Subject      string `json:"subject,omitempty"`
}

// Describe returns the line for e. m is the memory that e concerns, or nil.
func Describe(e *events.Event, m *events.Memory) Line {
	b := &e.Body
	line := Line{
		Seq: e.Seq, ID: e.ID.String(), Time: e.Time.String(), Type: e.Type, Actor: e.Actor, Device: e.Device.String(), Via: e.Via,
		Reason: b.Reason, Cause: e.Cause.String(), CauseSeq: b.CauseSeq, Rule: b.Rule,
		Branch: b.Origin.Branch, Commit: b.Origin.Commit, Redacted: b.Redacted,
		Committed: b.Origin.Committed, CommitAuthor: b.Origin.CommitAuthor, Subject: b.Origin.Subject,
	}
	if !b.Origin.Author.IsZero() {
		line.Author = &b.Origin.Author
	}
	if m != nil {
		line.Memory, line.Category, line.Title = m.Record.ID, m.Record.Category, m.Record.Title
	}
	if b.Record != nil {
		line.Category, line.Title = b.Record.Category, b.Record.Title
	}
	return line
}

// A Filter chooses events. Its zero value chooses all.
type Filter struct {
	Types   []events.Type  `json:"types,omitempty"`
	Actor   string         `json:"actor,omitempty"`   // a kind, a name, a client, kind:name, or "name (kind)"
	Session string         `json:"session,omitempty"` // its id, or the first 8 or more digits of a hexadecimal one
	Since   events.Instant `json:"since,omitempty"`
	Until   events.Instant `json:"until,omitempty"`
}

// Match reports whether f chooses e. The answer to a proposal counts for its author too.
func (f *Filter) Match(e *events.Event) bool {
	by := func(a events.Actor) bool {
		return (f.Session == "" || namesSession(f.Session, a.Session)) && (f.Actor == "" || namesActor(f.Actor, a))
	}
	return (len(f.Types) == 0 || slices.Contains(f.Types, e.Type)) &&
		e.Time >= f.Since && (f.Until == 0 || e.Time <= f.Until) &&
		(by(e.Actor) || by(e.Author()))
}

func namesActor(text string, a events.Actor) bool {
	names := []string{string(a.Kind), a.Name, a.String(), a.Name + " (" + string(a.Kind) + ")"}
	if a.Client != "" {
		names = append(names, a.Client)
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, text) })
}

func namesSession(text, id string) bool {
	const shortID = 8
	return text == id || len(text) >= shortID && strings.HasPrefix(id, text) && strings.Trim(id, "0123456789abcdefABCDEF-") == ""
}
