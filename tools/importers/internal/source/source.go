// Package source is what the readers of every kind of source have in common: the item that they
// produce, the limits, and a way of reading files that someone else controls. It never writes.
package source

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"time"

	"daybook/events"
	"daybook/internal/api"
)

// Limits on one source.
const (
	MaxItems = 200_000
	MaxBytes = 512 << 20
)

// Refusals of a whole source.
var (
	ErrTooMany  = fmt.Errorf("it has more items than the limit of %d; import it in parts", MaxItems)
	ErrTooLarge = fmt.Errorf("it has more text than the limit of %d MiB; import it in parts", MaxBytes>>20)
)

// An Item is one memory of a source, or one thing in it that cannot be a memory.
//
// Its text is as the source has it: nothing is cut or put into lower case before the service has
// searched it for secrets. Its Notes.Source is the same each time that the source is read.
type Item struct {
	Name string // where it is in the source
	api.Portable
	Warnings []string
	Skipped  error // why it has no record
}

// Skip returns an item that is only reported.
func Skip(name string, cause error) Item { return Item{Name: name, Skipped: cause} }

// New returns an item that is made from a document.
func New(name, origin string, category events.Category, title string, content events.Content) Item {
	return Item{Name: name, Portable: api.Portable{
		Record: &events.Record{SchemaVersion: "1.0", Category: category, Status: events.StatusActive, Title: title, Content: content},
		Notes:  events.Notes{Source: origin},
	}}
}

// Date sets when the item was written. A date that leaves doubt is not guessed at.
func (item *Item) Date(text string) {
	if text == "" {
		return
	}
	t, err := events.ParseTime(text, time.UTC)
	if err != nil {
		item.Warnings = append(item.Warnings, fmt.Sprintf("the date %.30q was left out; it %v", text, err))
		return
	}
	item.Record.CreatedAt = t.UTC().Format(time.RFC3339)
}

// Stated returns texts, or a list that holds only "not stated" if there are none.
func Stated(texts []string) []string {
	if len(texts) == 0 {
		return []string{events.Unstated}
	}
	return texts
}

// Locate returns a stable name for a file of the folder dir. A file in the checkout has the same name in every
// clone. For any other, a digest replaces the folder, because the name is shared with a team.
func Locate(dir, file, worktree string) (name string, inside bool) {
	path := filepath.Join(dir, file)
	if rel, err := filepath.Rel(worktree, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel), true
	}
	sum := sha256.Sum256([]byte(filepath.Dir(path)))
	return fmt.Sprintf("%s@%x", filepath.Base(path), sum[:4]), false
}
