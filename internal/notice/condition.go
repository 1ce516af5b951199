package notice

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxMarkers bounds the conditions that a board remembers, since some are never cleared, such as those
// of a session that has ended. Beyond it the oldest are forgotten, and are told again if they still hold.
const maxMarkers = 1000

// Raise queues a message about a lasting fault, unless its condition is raised already. A condition is
// any name for the fault. Related ones share a group, which is the part of the name before a colon, as
// in "file:decisions/a.json".
func (b Board) Raise(condition, text string) {
	first, err := b.First(condition)
	if first {
		err = b.store(markerName(condition), text)
		if err != nil {
			b.Clear(condition) // The user was not told, so the next Raise has to try again.
		}
	}
	if err != nil {
		b.log.Error("a notice could not be kept", "notice", text, "error", err)
	}
}

// First raises a condition without a message, and reports whether it was clear. It is for a caller that
// tells the user itself.
func (b Board) First(condition string) (bool, error) {
	if err := os.MkdirAll(b.markers, 0o700); err != nil {
		return false, err
	}
	f, err := os.OpenFile(filepath.Join(b.markers, markerName(condition)), os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	b.forgetOldest()
	return true, f.Close()
}

// Clear says that a fault is gone, and withdraws its message if that still waits. It costs one system
// call when the condition is not raised.
func (b Board) Clear(condition string) { b.clear(markerName(condition)) }

// ClearGroup clears the conditions of a group, except for those that are named.
func (b Board) ClearGroup(group string, except ...string) {
	kept := make(map[string]bool, len(except))
	for _, condition := range except {
		kept[markerName(condition)] = true
	}
	prefix := digest(group) + "-"
	entries, _ := os.ReadDir(b.markers)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, prefix) && !kept[name] {
			b.clear(name)
		}
	}
}

// RaiseOnly makes texts the faults of a group: it raises each of them and clears the others. It is for
// a caller that finds all faults of a kind at once.
func (b Board) RaiseOnly(group string, texts []string) {
	conditions := make([]string, len(texts))
	for i, text := range texts {
		conditions[i] = group + ":" + text
		b.Raise(conditions[i], text)
	}
	b.ClearGroup(group, conditions...)
}

func (b Board) clear(name string) {
	marker := filepath.Join(b.markers, name)
	if _, err := os.Lstat(marker); err != nil {
		return
	}
	_ = os.Remove(filepath.Join(b.waiting, name)) // It is gone if the user has been told.
	if err := os.Remove(marker); err != nil && !errors.Is(err, fs.ErrNotExist) {
		b.log.Error("a notice's condition could not be cleared", "error", err)
	}
}

// forgetOldest removes more markers than it must, so that it has to sort them only now and then.
func (b Board) forgetOldest() {
	if entries, _ := os.ReadDir(b.markers); len(entries) <= maxMarkers {
		return
	}
	const keep = maxMarkers * 9 / 10
	names := oldestFirst(b.markers)
	for _, name := range names[:max(len(names)-keep, 0)] {
		_ = os.Remove(filepath.Join(b.markers, name)) // Another process may be doing the same.
	}
}

// markerName is the file name of a condition's marker and of its message.
func markerName(condition string) string {
	group, _, _ := strings.Cut(condition, ":")
	return digest(group) + "-" + digest(condition)
}
