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
	maxMemories = 500 // of one context
)

const saveDelay = 2 * time.Second

// A Context is one conversation of the model: a session, or a subagent within it.
type Context struct{ Session, Agent string }

type contextID [16]byte

func (c Context) id() contextID {
	sum := sha256.Sum256([]byte(c.Session + "\x00" + c.Agent))
	return contextID(sum[:len(contextID{})])
}

// history is what one context has received.
type history struct {
	Context   contextID   `json:"context"`
	Revisions []events.ID `json:"revisions"` // oldest first
}

// A Log is what a project's contexts have received. It is safe for concurrent use.
type Log struct {
	path   string
	saving sync.Mutex // held while the file is written, which mu never is

	mu        sync.Mutex
	histories []history   // the most recently added to is last
	due       *time.Timer // set while there is something to save
}

// Open returns the log that is kept at path, or an empty one if that cannot be read.
func Open(path string) *Log {
	return &Log{path: path, histories: durable.ReadCache[[]history](path)}
}

func (l *Log) find(c Context) int {
	id := c.id()
	return slices.IndexFunc(l.histories, func(h history) bool { return h.Context == id })
}

// Has returns a test of whether c has, by now, received a memory as that memory stands.
func (l *Log) Has(c Context) func(*events.Memory) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	var revisions []events.ID // Add never writes within a slice that it has published
	if i := l.find(c); i >= 0 {
		revisions = l.histories[i].Revisions
	}
	return func(m *events.Memory) bool { return slices.Contains(revisions, m.Head.ID) }
}

// Add notes that c has received m. Without a session, contexts cannot be told apart, so it notes nothing.
func (l *Log) Add(c Context, m *events.Memory) {
	if c.Session == "" {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	h := history{Context: c.id()}
	if i := l.find(c); i >= 0 {
		h = l.histories[i]
		l.histories = slices.Delete(l.histories, i, i+1)
	}
	h.Revisions = last(append(h.Revisions, m.Head.ID), maxMemories)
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
