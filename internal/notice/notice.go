// Package notice keeps what the user should be told until the next prompt or session start. It hands
// each message out once, in the order in which they were posted. Any process may post, and messages
// outlive it.
//
// Post is for something that happened. Raise is for a lasting fault: the user hears of it once, and
// hears of it again if it returns after Clear.
package notice

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"daybook/internal/lib/durable"
)

// A Board is a project's notices. It is safe for concurrent use, also by several processes.
type Board struct {
	waiting string // the directory with a file for each message
	markers string // the directory with an empty file for each condition that is raised
	log     Logger
}

// A Logger is the part of *slog.Logger that a Board needs. Naming that type would link it into daybook-hook.
type Logger interface {
	Error(msg string, args ...any)
}

type discard struct{}

func (discard) Error(string, ...any) {}

// NewBoard returns the board in a journal directory. It reports to log what it cannot store; a nil log
// discards that.
func NewBoard(journalDir string, log Logger) Board {
	if log == nil {
		log = discard{}
	}
	return Board{waiting: filepath.Join(journalDir, "notices"), markers: filepath.Join(journalDir, "told"), log: log}
}

// Post queues a message about something that happened. Equal messages that wait together are one.
func (b Board) Post(text string) {
	if err := b.store(digest(text), text); err != nil {
		b.log.Error("a notice could not be kept", "notice", text, "error", err)
	}
}

// store writes a message. The file's modification time is its place in the queue. It is set by hand,
// because the kernel gives files that are written within a few milliseconds the same time.
func (b Board) store(name, text string) error {
	path := filepath.Join(b.waiting, name)
	if err := durable.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // A session may have taken the message already.
	return nil
}

// Take removes and returns the oldest waiting messages, up to limit.
func (b Board) Take(limit int) []string {
	var texts []string
	for _, name := range oldestFirst(b.waiting) {
		if len(texts) == limit {
			break
		}
		if durable.IsTemp(name) {
			continue
		}
		path := filepath.Join(b.waiting, name)
		text, err := os.ReadFile(path)
		if err != nil {
			continue
		}
		// Of two sessions that read a message, the one that removes it shows it.
		if os.Remove(path) == nil && !slices.Contains(texts, string(text)) {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// Drop removes the waiting messages that match, half-written ones included.
func (b Board) Drop(match func(text string) bool) (failed error) {
	entries, _ := os.ReadDir(b.waiting)
	for _, entry := range entries {
		path := filepath.Join(b.waiting, entry.Name())
		if text, err := os.ReadFile(path); err == nil && match(string(text)) {
			failed = errors.Join(failed, os.RemoveAll(path))
		}
	}
	return failed
}

// digest makes a file name of any text.
func digest(text string) string {
	h := fnv.New64a()
	h.Write([]byte(text))
	return fmt.Sprintf("%016x", h.Sum64())
}

// oldestFirst returns the names in a directory by modification time. A missing directory is empty.
func oldestFirst(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name()
	}
	return names
}
