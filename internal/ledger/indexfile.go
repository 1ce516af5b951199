package ledger

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
	"daybook/internal/project/memdir"
	"daybook/projections/views"
)

// replaceIndex writes the index. It tells the user if a file of theirs has just made it take another name, or if
// they had edited an entry.
func (l *Ledger) replaceIndex(content []byte) error {
	dir, err := memdir.Open(l.project.Root, true)
	if err != nil {
		return err
	}
	defer dir.Close()
	index, err := dir.FindIndex()
	if err != nil {
		return err
	}
	if index.Name != l.sharing.index {
		if err := l.updateIgnore(dir, index); err != nil {
			return err
		}
	}
	for name, old := range index.Replaced() {
		if !l.hasEditedEntry(old, content) || l.isCommitted(name, old) {
			continue
		}
		kept, err := dir.KeepIndex(name, old, clock.Now())
		if err != nil {
			return err
		}
		l.announce(fmt.Sprintf("An entry in %s/%s was edited, which changes no memory. That file was kept as %[1]s/%[3]s.",
			project.MemoryDir, name, kept))
	}
	if err := dir.WriteIndex(index, content); err != nil {
		return err
	}
	l.sharing.indexSum = crc32.ChecksumIEEE(content)
	if !index.Exists && len(index.Theirs) > 0 {
		l.announce(movedIndex(index))
	}
	return nil
}

// isCommitted reports whether the main worktree's commit has a file of the memory folder with the given content.
func (l *Ledger) isCommitted(name string, content []byte) bool {
	git := gitcat.Reader{Dir: l.project.Root, MaxSize: len(content)}
	defer git.Close() //nolint:errcheck // What git cannot give is not known to be committed.
	return sameText(content, git.Read(context.Background(), l.git.now[0].Commit, project.MemoryDir+"/"+name))
}

func movedIndex(index memdir.Index) string {
	theirs := index.Theirs[len(index.Theirs)-1]
	text := fmt.Sprintf("%s/%s holds text that daybook did not write, so it stays as it is. daybook's index is now %[1]s/%[3]s.",
		project.MemoryDir, theirs, index.Name)
	if slices.Contains(index.Marked, theirs) {
		text += ` Yours lists the memories' titles, so it counts as private until you delete its "Written by daybook" line.`
	}
	return text
}

// hasEditedEntry reports whether an index that daybook wrote now has an entry that no clone's daybook would write.
func (l *Ledger) hasEditedEntry(old, next []byte) bool {
	if crc32.ChecksumIEEE(old) == l.sharing.indexSum || !memdir.HasIndexMark(old) {
		return false
	}
	current := map[string]bool{}
	for line := range memdir.Entries(next) {
		current[line] = true
	}
	tree := views.Open(l.project.Root)
	defer tree.Close()
	for line, path := range memdir.Entries(old) {
		if !current[line] && !l.isKnownEntry(tree, line, path) {
			return true
		}
	}
	return false
}

// isKnownEntry reports whether a line is the entry of the file at path, or of any revision of its memory. That of
// an erased memory counts too, since it must not be copied.
func (l *Ledger) isKnownEntry(tree *views.Tree, line, path string) bool {
	folder, file, _ := strings.Cut(path, "/")
	category, err := events.ParseCategory(folder)
	place := views.Place{Category: category, Slug: strings.TrimSuffix(file, ".json")}
	if err != nil || !events.IsSlug(place.Slug) {
		return false
	}
	lists := func(r *events.Record) bool {
		listed := *r
		listed.ID, listed.Status = place.Slug, events.StatusActive
		index := views.NewIndex(slices.Values([]*events.Memory{{Record: &listed}}))
		return strings.TrimSpace(strings.TrimPrefix(string(index.Bytes()), memdir.IndexHeader)) == line
	}
	data, _ := tree.Read(place)
	if r, err := events.ParseView(data, category, place.Slug); err == nil && lists(r) || l.state.Erased(category, place.Slug) {
		return true
	}
	m := l.state.At(category, place.Slug)
	return m != nil && slices.ContainsFunc(m.Revisions, func(seq uint64) bool {
		e, err := l.journal.Get(context.Background(), seq)
		return err == nil && !e.Erased && lists(e.Body.Record)
	})
}
