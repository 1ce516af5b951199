package notice

import (
	"errors"
	"os"
	"path/filepath"
)

// Drop removes the waiting messages that match, half-written ones included.
func (b Board) Drop(match func(text string) bool) (failed error) {
	entries, _ := os.ReadDir(b.waiting())
	for _, entry := range entries {
		path := filepath.Join(b.waiting(), entry.Name())
		if text, err := os.ReadFile(path); err == nil && match(string(text)) {
			failed = errors.Join(failed, os.RemoveAll(path))
		}
	}
	return failed
}
