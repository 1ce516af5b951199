package ledger

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
	"daybook/projections/views"
)

// keepOutOfGit comes before any view is written, so that git never sees one that it should not.
func (l *Ledger) keepOutOfGit(ctx context.Context) error {
	dir, err := memdir.Open(l.project.Root, true)
	if err != nil {
		return err
	}
	defer dir.Close()
	if rules := dir.SharedRules(); rules != nil {
		l.exclude(rules, l.sharing.index)
		return nil
	}
	if l.state.Inherited() || l.hasViews() { // Whoever has deleted the .gitignore has chosen to commit the memories.
		return nil
	}
	index, err := dir.FindIndex()
	if err != nil || len(bytes.TrimSpace(index.Content)) > 0 { // an empty index is no sign of a store
		return err
	}
	switch keeper := memdir.IgnoreKeeper(dir.Root); {
	case keeper == memdir.Person:
		l.announce(fmt.Sprintf("%s/%s is your own, so daybook has not added its files to it. "+
			"Git sees the memories unless your rules hide them.", project.MemoryDir, memdir.IgnoreFile))
	case keeper == memdir.Daybook:
		return l.writeIgnore(dir, index)
	case memdir.Excludes(l.project): // This branch is older than the shared store, whose rules hold here too.
	case l.committedOnAnotherBranch(ctx): // A .gitignore would outlast this checkout. So would an index that git sees.
		l.exclude(nil, index.Name)
	default:
		return l.writeIgnore(dir, index)
	}
	return nil
}

// exclude hides the index, and what a shared store's rules hide, on every branch. A failure stops no view from
// being written, since the .gitignore has the same rules.
func (l *Ledger) exclude(rules []string, index string) {
	if l.sharesOthers() { // A teammate's branch must not show git what is private.
		return
	}
	if rule := "/" + index; index == memdir.IndexFile && (!slices.Contains(rules, rule) || slices.Contains(rules, "!"+rule)) {
		rules = append(rules, rule)
	}
	if err := memdir.Exclude(l.project, rules); err != nil {
		l.log.Warn("the private files are not hidden on other branches", "error", err)
	}
}

// committedOnAnotherBranch reports whether a recent branch, or a remote's default one, holds memories without
// "daybook share" having set them up.
func (l *Ledger) committedOnAnotherBranch(ctx context.Context) bool {
	if !l.project.HasCheckout() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	tips, _ := l.project.Git(ctx, "", "for-each-ref", "--format=%(objectname)", "--sort=-committerdate", "--count=200",
		"refs/heads", "refs/remotes/*/HEAD", "refs/remotes/*/main", "refs/remotes/*/master") // Without git, a store is private.
	return memdir.CommittedUnshared(ctx, l.project, strings.Fields(tips)...)
}

// hasViews reports whether any memory has a file. In most stores the first one that it tries has.
func (l *Ledger) hasViews() bool {
	for m := range l.state.All() {
		if l.hasFile(m) {
			return true
		}
	}
	return false
}

func (l *Ledger) hasFile(m *events.Memory) bool {
	_, err := os.Lstat(filepath.Join(l.project.Root, views.PlaceOf(m.Record).Path()))
	return err == nil
}

// restorePrivate has the files written again that a shared store keeps out of git. Git removes them with the commit
// that stops tracking them, and a clone comes without an index.
func (l *Ledger) restorePrivate(rules memdir.SharedRules, index memdir.Index) {
	l.views.indexDue = l.views.indexDue || !index.Exists && l.hasViews()
	for _, category := range events.Categories() {
		if !rules.Hides(category.Folder()) {
			continue
		}
		for m := range l.state.In(category) {
			if !m.Cleaned() && !l.hasFile(m) {
				l.views.rewrite(m)
			}
		}
	}
}

// updateIgnore brings a private store's .gitignore up to date. A shared store's is committed, so only "daybook share"
// changes that one.
func (l *Ledger) updateIgnore(dir memdir.Dir, index memdir.Index) error {
	if memdir.IgnoreKeeper(dir.Root) == memdir.Daybook {
		return l.writeIgnore(dir, index)
	}
	if rules := dir.SharedRules(); rules != nil {
		l.exclude(rules, index.Name)
	}
	l.sharing.index = index.Name
	return nil
}

func (l *Ledger) writeIgnore(dir memdir.Dir, index memdir.Index) error {
	var theirs []string
	for _, p := range l.leftAlone() {
		theirs = append(theirs, p.Path)
	}
	if err := dir.IgnoreViews(index, theirs); err != nil {
		return err
	}
	l.sharing.index = index.Name
	return nil
}
