package importing

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"daybook/events"
	"daybook/projections/state"
)

// moves finds the memories of decision records that were moved or renamed within a checkout. Dedup cannot,
// since a move only differs from a copy in that the old file is gone.
type moves struct {
	state    *state.State
	worktree string
	claimed  map[events.Key]bool
}

// claim returns the key of the memory that an item made under its former name, or the zero key. The item
// has kept its content or its file's name.
func (x moves) claim(r *events.Record, notes events.Notes) events.Key {
	if !inCheckout(r, notes) && wholeOf(notes).Source == notes.Source {
		return events.Key{}
	}
	found := x.state.Match(r, notes)
	if len(found.Source) > 0 {
		return events.Key{}
	}
	// A file that was read as one record may now be read as several. The first takes over its memory.
	for _, m := range x.state.Match(r, wholeOf(notes)).Source {
		if !x.claimed[m.Key] && m.Active() && m.Origin.Author.Kind == events.ActorImport {
			x.claimed[m.Key] = true
			return m.Key
		}
	}
	if !inCheckout(r, notes) {
		return events.Key{}
	}
	namesakes := slices.DeleteFunc(append(found.Title, x.state.At(r.Category, r.Slug(1))), func(m *events.Memory) bool {
		return m == nil || path.Base(m.Notes.Source) != path.Base(notes.Source)
	})
	for _, m := range slices.Concat(found.Content, namesakes) {
		if !x.claimed[m.Key] && inCheckout(m.Record, m.Notes) && x.gone(m.Notes.Source) && x.gone(wholeOf(m.Notes).Source) {
			x.claimed[m.Key] = true
			return m.Key
		}
	}
	return events.Key{}
}

func (x moves) gone(file string) bool {
	_, err := os.Lstat(filepath.Join(x.worktree, file))
	return errors.Is(err, fs.ErrNotExist)
}

// inCheckout reports whether a record was made from a file of the checkout, which it then lists.
func inCheckout(r *events.Record, notes events.Notes) bool {
	return slices.Contains(r.RelatedFiles, notes.Source) || slices.Contains(r.RelatedFiles, wholeOf(notes).Source)
}

// wholeOf names the file of an item that is a part of one, such as "DECISIONS.md#2". Any other item keeps its name.
func wholeOf(notes events.Notes) events.Notes {
	if i := strings.LastIndexByte(notes.Source, '#'); i > 0 {
		return events.Notes{Source: notes.Source[:i]}
	}
	return notes
}
