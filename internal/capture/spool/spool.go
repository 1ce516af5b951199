// Package spool is how a hook says "capture this transcript" so that it outlives any process. A trigger
// holds ids, paths and times only. The session's login travels in the hook's request, in memory alone.
package spool

import (
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"time"

	"daybook/internal/lib/durable"
)

// A Kind says at which point of a session a trigger fired. The values are stored, in the spool and as
// the name of a request's actor.
type Kind string

// The kinds of triggers.
const (
	TurnEnd    Kind = "Stop"
	Compaction Kind = "PreCompact"
	SessionEnd Kind = "SessionEnd"
)

// A Trigger is a point at which a session's conversation can be captured.
type Trigger struct {
	ID string `json:"-"` // its file's name, which Put returns and List fills in

	Kind        Kind   `json:"event"`
	Host        string `json:"host,omitempty"` // as in host.Profile.ID
	Session     string `json:"session"`
	Transcript  string `json:"transcript"`
	Launch      string `json:"launch"`
	Cwd         string `json:"cwd,omitempty"`
	Time        int64  `json:"time"` // in Unix nanoseconds
	Unattended  bool   `json:"unattended,omitempty"`
	Fingerprint uint32 `json:"login,omitempty"` // of the session's login
	Gateway     bool   `json:"gateway,omitempty"`
	Hidden      bool   `json:"hidden,omitempty"` // the login is not known to be whole
	Read        bool   `json:"read,omitempty"`   // the transcript has been read for it

	file string
}

// At returns when the trigger fired.
func (t Trigger) At() time.Time { return time.Unix(0, t.Time) }

func dir(journalDir string) string { return filepath.Join(journalDir, "spool") }

// Put leaves a trigger for the service, and returns its ID.
func Put(journalDir string, t Trigger) (id string, err error) { return put(dir(journalDir), t.Time, t) }

// List returns the triggers, oldest first.
func List(journalDir string) (triggers []Trigger) {
	for file, t := range list[Trigger](dir(journalDir)) {
		t.ID, t.file = filepath.Base(file), file
		triggers = append(triggers, t)
	}
	return triggers
}

// Remove takes listed triggers off the spool. One that stays is only triaged again.
func Remove(triggers []Trigger) {
	for _, t := range triggers {
		_ = os.Remove(t.file)
	}
}

// MarkRead turns a listed trigger into the end of a turn at the same time, which has been read and asks
// for no call of its own.
func (t Trigger) MarkRead() {
	if !t.Read {
		t.Kind, t.Read = TurnEnd, true
		data, _ := json.Marshal(t)                 // plain values always encode
		_ = durable.WriteFile(t.file, data, 0o600) // else it is only triaged again
	}
}

// put writes v into dir, and returns the name of its file.
func put[T any](dir string, at int64, v T) (name string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	name = fmt.Sprintf("%019d-%d", at, os.Getpid())
	data, _ := json.Marshal(v) // plain values always encode
	if err := durable.ReplaceFile(filepath.Join(dir, name), data); err != nil {
		return "", err
	}
	return name, nil
}

// list returns what was put into dir, oldest first, each after the path of its file.
func list[T any](dir string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		entries, _ := os.ReadDir(dir) // there is none before the first put
		for _, entry := range entries {
			var v T
			file := filepath.Join(dir, entry.Name())
			data, err := os.ReadFile(file)
			switch {
			case err != nil, durable.IsTemp(entry.Name()):
			case json.Unmarshal(data, &v) != nil: // cut short by a power cut
				_ = os.Remove(file)
			case !yield(file, v):
				return
			}
		}
	}
}
