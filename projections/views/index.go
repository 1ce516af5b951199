package views

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/project/memdir"
)

// IndexFile is the index's name within the memory folder, unless a person's own file has that name.
const IndexFile = memdir.IndexFile

// An Index is the lines of index.md, one for each active memory. Its zero value is empty.
type Index struct {
	lines map[events.Key]line
}

type line struct{ order, text string }

// NewIndex returns the index of the given memories.
func NewIndex(memories iter.Seq[*events.Memory]) *Index {
	x := new(Index)
	for m := range memories {
		x.Put(m)
	}
	return x
}

// Delete takes a memory's line away.
func (x *Index) Delete(key events.Key) { delete(x.lines, key) }

// Put gives m its line, or takes it away if m is not active.
func (x *Index) Put(m *events.Memory) {
	if !m.Active() {
		x.Delete(m.Key)
		return
	}
	r := m.Record
	label, title := strings.ToUpper(string(r.Category)), events.IndexText(r.Title)
	text := "- [" + label + "] " + title + " -> " + PlaceOf(r).Path()
	separator := " #tags:"
	for _, tag := range r.Tags {
		if tag = events.IndexTag(tag); tag != "" {
			text, separator = text+separator+tag, ","
		}
	}
	if x.lines == nil {
		x.lines = map[events.Key]line{}
	}
	x.lines[m.Key] = line{label + "\x00" + strings.ToLower(title) + "\x00" + r.ID, text}
}

// Len returns the number of lines.
func (x *Index) Len() int { return len(x.lines) }

// Bytes returns the file, sorted as claude-memory sorts a rebuilt one.
func (x *Index) Bytes() []byte {
	out := bytes.NewBufferString(memdir.IndexHeader)
	for _, l := range slices.SortedFunc(maps.Values(x.lines), func(a, b line) int { return cmp.Compare(a.order, b.order) }) {
		out.WriteString(l.text)
		out.WriteByte('\n')
	}
	return out.Bytes()
}

// WriteIndex replaces the index. If index.md is a person's own file, the index is daybook-index.md.
func (t *Tree) WriteIndex(index []byte) error {
	dir, err := t.dir("", true)
	if err != nil {
		return err
	}
	folder := memdir.Dir{Root: dir}
	place, err := folder.FindIndex()
	if err != nil {
		return err
	}
	return folder.WriteIndex(place, index)
}

// HasIndex reports whether the index in the folder lists the same entries as index, in any order.
func (t *Tree) HasIndex(index []byte) bool {
	dir, err := t.dir("", false)
	if err != nil {
		return false
	}
	found, _ := memdir.Dir{Root: dir}.FindIndex()
	return found.Exists && (bytes.Equal(found.Content, index) || slices.Equal(entryLines(found.Content), entryLines(index)))
}

func entryLines(index []byte) []string {
	var entries []string
	for l := range strings.Lines(string(index)) {
		if strings.HasPrefix(l, "- [") {
			entries = append(entries, strings.TrimSpace(l))
		}
	}
	slices.Sort(entries)
	return entries
}

// KeepOutOfGit gives a store that has no index yet a .gitignore that hides daybook's files.
// Whoever deletes that file later has chosen to commit their memories.
func (t *Tree) KeepOutOfGit() error {
	dir, err := t.dir("", true)
	if err != nil {
		return err
	}
	folder := memdir.Dir{Root: dir}
	index, err := folder.FindIndex()
	if err != nil || index.Exists || memdir.IgnoreKeeper(dir) != memdir.Nobody {
		return err
	}
	return folder.IgnoreViews(index, nil)
}
