package gitlog

import (
	"context"
	"maps"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// logTimeout bounds the walk through a history that may be huge. The two ends of a range decide without it.
const logTimeout = 5 * time.Second

// A Kind says why a change counts.
type Kind int

// The first two are changes of the default branch.
const (
	Landed   Kind = iota // it has reached the default branch
	Dropped              // the local default branch has lost commits that were never pushed
	Own                  // the user has committed it on another branch
	Resolved             // the user has committed it as the resolution of a conflict
	// Replaced means that a merge or a rebase of the user's has changed a file that their branch had changed. It has
	// four versions: where the branch began, what it had, what the default branch has, and the result.
	Replaced
)

// A Change is what has become of one file since the last look.
type Change struct {
	Kind
	Path string
	// Versions are the ids of its content: as it was, after each commit that changed it, and last as it is.
	// An id is empty where there was no file.
	Versions []string
	Returned bool // the file had been removed at the last look

	Top    string // the worktree, unless it is a change of the default branch
	Branch string
	// Commit made the last version. If the history does not tell, it has only the ID of a commit that holds it.
	Commit gitcat.Commit
}

// Last returns the id of the file's content now, or "" if it was removed.
func (c *Change) Last() string { return c.Versions[len(c.Versions)-1] }

// landed returns the changes of the default branch. The two ends of the range say which files differ. The commits
// between them add who did it, and the files that were changed and changed back.
func (l *look) landed(ctx context.Context) ([]Change, error) {
	tip := l.next.Tip
	l.next.Adopted = tip
	if tip == "" || tip == l.last.Adopted {
		l.next.Adopted = l.last.Adopted
		return nil, nil
	}
	from, unexplained, err := l.start(ctx)
	if err != nil {
		return nil, err
	}
	changes := map[string]*Change{}
	add := func(path, old string, kind Kind) *Change {
		changes[path] = &Change{Kind: kind, Path: path, Versions: []string{old}, Branch: l.next.Branch, Commit: gitcat.Commit{ID: tip}}
		return changes[path]
	}
	ends, err := l.diff(ctx, from, tip)
	if err != nil {
		return nil, err
	}
	final := gitcat.Blobs{}
	for _, end := range ends {
		add(end.Path, end.Old, unexplained)
		final[end.Path] = end.New
	}

	var files gitcat.Blobs // at the tip
	for _, commit := range l.history(ctx, from, tip) {
		for _, step := range commit.Changes {
			c := changes[step.Path]
			if c == nil { // Both ends have the same content, or none.
				if files == nil {
					if files, err = l.repo.Files(ctx, tip, project.MemoryDir); err != nil {
						return nil, err
					}
				}
				c = add(step.Path, files[step.Path], Landed)
				final[step.Path] = files[step.Path]
			}
			c.Kind, c.Versions = Landed, append(c.Versions, step.New)
			if step.New == final[step.Path] {
				c.Commit = commit
			}
		}
	}
	for path, c := range changes {
		if c.Last() != final[path] {
			c.Versions = append(c.Versions, final[path])
		}
	}
	all := sorted(changes)
	l.joinRemoved(all)
	return all, nil
}

// joinRemoved begins the versions of a file that has come back with what it held before it was removed, and notes
// that for the files that are removed now.
func (l *look) joinRemoved(changes []Change) {
	removed := map[events.Key]string{}
	maps.Copy(removed, l.last.Removed)
	for i := range changes {
		c, key := &changes[i], events.KeyOf("", changes[i].Path, "")
		if id := removed[key]; id != "" && c.Versions[0] == "" && l.last.Adopted != "" {
			c.Versions, c.Returned = slices.Insert(c.Versions, 0, id), true
		}
		delete(removed, key)
		if held := nonEmpty(slices.Clone(c.Versions)); c.Last() == "" && c.Kind == Landed && len(held) > 0 {
			removed[key] = held[len(held)-1]
		}
	}
	l.next.Removed = removed
}

// start returns the commit from which the tip's changes are counted, or "" for the beginning of history. It also
// returns the kind of a change that no new commit explains.
func (l *look) start(ctx context.Context) (from string, unexplained Kind, err error) {
	from, tip := l.last.Adopted, l.next.Tip
	if !l.repo.HasCommit(ctx, from) {
		return "", Landed, nil
	}
	base, err := l.repo.MergeBase(ctx, from, tip)
	if err != nil || base == from {
		return from, Landed, err
	}
	// The tip lacks commits that were adopted. If they have only been left to one side, they go on counting.
	aside, err := l.contains(ctx, l.local, from)
	if err != nil || aside || l.last.Branch != l.next.Branch {
		return base, Landed, err
	}
	stillPublished, err := l.contains(ctx, tip, l.last.Published)
	if stillPublished {
		return from, Dropped, err
	}
	return from, Landed, err
}

// diff is Repo.Diff, in which an empty from has no files.
func (l *look) diff(ctx context.Context, from, to string) (changes []gitcat.Change, err error) {
	if from != "" {
		return l.repo.Diff(ctx, from, to, project.MemoryDir)
	}
	files, err := l.repo.Files(ctx, to, project.MemoryDir)
	for path, id := range files {
		changes = append(changes, gitcat.Change{Path: path, New: id})
	}
	return changes, err
}

// history returns the commits after from, as far as this clone can tell what they did. It cannot if it lacks their
// trees, nor for the commit at which a shallow history is cut off.
func (l *look) history(ctx context.Context, from, to string) []gitcat.Commit {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	commits, err := l.repo.Log(ctx, project.MemoryDir, append([]string{to}, excluding(from)...)...)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(commits, func(c gitcat.Commit) bool { return c.Parents == 0 && l.project.Shallow() })
}

// excluding returns the arguments that leave the histories of some commits out of a log.
func excluding(commits ...string) (args []string) {
	for _, commit := range nonEmpty(commits) {
		args = append(args, "^"+commit)
	}
	return args
}

func sorted(changes map[string]*Change) (all []Change) {
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		all = append(all, *changes[path])
	}
	return all
}
