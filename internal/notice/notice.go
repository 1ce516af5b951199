// Package notice keeps what the user should be told until the next prompt or session start, and
// hands each message out once. Any process may post, and messages outlive it.
package notice

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/lib/durable"
)

// A Board is a project's notices. Its value is the journal directory.
type Board string

func (b Board) waiting() string { return filepath.Join(string(b), "notices") }
func (b Board) told() string    { return filepath.Join(string(b), "told") }

func name(text string) string {
	h := fnv.New64a()
	h.Write([]byte(text))
	return fmt.Sprintf("%016x", h.Sum64())
}

// Post queues a message about something that happened. Equal messages that wait together are one.
func (b Board) Post(text string) error {
	return durable.WriteFile(filepath.Join(b.waiting(), name(text)), []byte(text), 0o600)
}

// PostOnce queues a message about a lasting condition, unless it has been posted before.
func (b Board) PostOnce(text string) error {
	if first, err := b.First(text); !first {
		return err
	}
	return b.Post(text)
}

// First reports whether this is the first time that it is asked about key.
func (b Board) First(key string) (bool, error) {
	if err := os.MkdirAll(b.told(), 0o700); err != nil {
		return false, err
	}
	f, err := os.OpenFile(filepath.Join(b.told(), name(key)), os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, f.Close()
}

// Take removes and returns up to limit waiting messages.
func (b Board) Take(limit int) []string {
	entries, _ := os.ReadDir(b.waiting())
	var texts []string
	for _, entry := range entries {
		if len(texts) == limit {
			break
		}
		if durable.IsTemp(entry.Name()) {
			continue
		}
		path := filepath.Join(b.waiting(), entry.Name())
		// Of two sessions that read a message, the one that removes it shows it.
		if text, err := os.ReadFile(path); err == nil && os.Remove(path) == nil {
			texts = append(texts, string(text))
		}
	}
	return texts
}
