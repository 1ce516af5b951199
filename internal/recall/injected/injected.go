// Package injected remembers which memories each of the model's contexts has received.
//
// It answers from memory, and writes itself to a file a moment after a change, so that the next
// service knows too. The file holds no text. Losing it only means that some memories are given again.
package injected

import (
	"crypto/sha256"
	"slices"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/lib/durable"
)

// Past these bounds, what was given longest ago is forgotten.
const (
	maxContexts = 200
	maxMemories = 500 // of one context, in each form
)

const saveDelay = 2 * time.Second

// A Context is one conversation of the model: a session, or a subagent within it.
type Context struct{ Session, Agent string }

type contextID [16]byte

func (c Context) id() contextID {
	sum := sha256.Sum256([]byte(c.Session + "\x00" + c.Agent))
	return contextID(sum[:len(contextID{})])
}

// A Form is how much of a memory a context has received.
type Form int

// The forms, from the least to the most.
const (
	Title Form = iota // in a list of many
	Line
	Full
	Refusal // in full, as the reason why a command was stopped
	forms
)

// A History is what one context has received.
type History struct {
	Context   contextID          `json:"context"`
	Revisions [forms][]events.ID `json:"forms"`   // oldest first
	Indexed   bool               `json:"indexed"` // it has the index of titles
}

// Has reports whether the context has a memory as that memory stands, in at least the given form.
func (h History) Has(m *events.Memory, least Form) bool {
	return slices.ContainsFunc(h.Revisions[least:], func(ids []events.ID) bool { return slices.Contains(ids, m.Head.ID) })
}

// A Log is what a project's contexts have received. It is safe for concurrent use.
type Log struct {
	path   string
	saving sync.Mutex // held while the file is written, which mu never is

	mu        sync.Mutex
	histories []History   // the most recently added to is last
	due       *time.Timer // set while there is something to save
}

// Open returns the log that is kept at path, or an empty one if that cannot be read.
func Open(path string) *Log {
	return &Log{path: path, histories: durable.ReadCache[[]History](path)}
}

func (l *Log) find(c Context) int {
	id := c.id()
	return slices.IndexFunc(l.histories, func(h History) bool { return h.Context == id })
}

// Of returns what c has received by now. Later calls of Add do not change the result.
func (l *Log) Of(c Context) History {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := l.find(c); i >= 0 {
		return l.histories[i]
	}
	return History{}
}

// Counts returns how often each revision has been given as a line or in full, in all contexts.
func (l *Log) Counts() map[events.ID]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	counts := map[events.ID]int{}
	for _, h := range l.histories {
		for _, id := range slices.Concat(h.Revisions[Line], h.Revisions[Full]) {
			counts[id]++
		}
	}
	return counts
}

// Add notes that c has received m.
func (l *Log) Add(c Context, m *events.Memory, form Form) {
	l.change(c, func(h *History) { h.Revisions[form] = last(append(h.Revisions[form], m.Head.ID), maxMemories) })
}

// AddIndex notes that c has received the index of titles.
func (l *Log) AddIndex(c Context) { l.change(c, func(h *History) { h.Indexed = true }) }

// change edits c's history. Without a session, contexts cannot be told apart, so it notes nothing.
func (l *Log) change(c Context, edit func(*History)) {
	if c.Session == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	h := History{Context: c.id()}
	if i := l.find(c); i >= 0 {
		h = l.histories[i]
		l.histories = slices.Delete(l.histories, i, i+1)
	}
	edit(&h)
	l.histories = last(append(l.histories, h), maxContexts)
	l.changed()
}

func last[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }

// Forget notes that c no longer holds what it was given.
func (l *Log) Forget(c Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := l.find(c); i >= 0 {
		l.histories = slices.Delete(l.histories, i, i+1)
		l.changed()
	}
}

func (l *Log) changed() {
	if l.due == nil {
		l.due = time.AfterFunc(saveDelay, l.Save)
	}
}

// Save writes the file now, if anything has changed.
func (l *Log) Save() {
	l.saving.Lock()
	defer l.saving.Unlock()
	l.mu.Lock()
	due, histories := l.due, slices.Clone(l.histories)
	l.due = nil
	l.mu.Unlock()
	if due != nil {
		due.Stop()
		durable.WriteCache(l.path, histories)
	}
}
