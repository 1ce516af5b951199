package gitlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// reflogLimit is how many moves of HEAD a look goes back.
const reflogLimit = 500

// own returns what the user has committed outside the default branch since the last look. It leaves out content that
// is among the landed changes already.
func (l *look) own(ctx context.Context, landed []Change) (changes []Change, err error) {
	seen := map[string]bool{}
	for _, c := range landed {
		for _, id := range c.Versions[1:] {
			seen[c.Path+id] = true
		}
	}
	moved := l.last.Digest != l.next.Digest
	for i := range l.next.Checkouts {
		c := &l.next.Checkouts[i]
		if c.Commit == "" || c.Merging || !moved && c.Position == l.last.Checkout(c.Top).Position {
			continue
		}
		found, err := l.ownIn(ctx, c)
		if err != nil {
			return nil, err
		}
		changes = append(changes, found...)
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Kind == Own && seen[c.Path+c.Last()] }), nil
}

// ownIn reads the reflog, which says which commits were made in this worktree. A name alone would not: a teammate's
// branch can hold the user's commits from long ago, and some teams commit under one name.
func (l *look) ownIn(ctx context.Context, c *Checkout) ([]Change, error) {
	moves, err := gitcat.Repo{Dir: c.Top}.Reflog(ctx, reflogLimit)
	if err != nil {
		return nil, err
	}
	var made []gitcat.Move
	var replaced []Change
	seen := c.Made
	for i, move := range moves {
		if !makesCommit(move.Action) && !joinsBranches(move) {
			continue
		}
		if label(move) == seen {
			break
		}
		if c.Made == seen {
			c.Made = label(move)
		}
		if makesCommit(move.Action) {
			made = append(made, move)
		}
		if joinsBranches(move) && l.last.Adopted != "" {
			replaced = append(l.replaced(ctx, c, moves[i:]), replaced...)
		}
	}
	changes, err := l.committed(ctx, c, made)
	return append(changes, replaced...), err
}

// BeforeOwn returns a commit that has a file as the worktree would without the user's commits. That is where its branch
// left the default one, if only the user has changed the file since. Otherwise, or if git cannot tell, it is its own commit.
func (c *Cursor) BeforeOwn(ctx context.Context, p project.Project, at Position, path string) string {
	l := look{repo: gitcat.Repo{Dir: at.Top}, project: p}
	commits, err := l.repo.Log(ctx, path, append(excluding(c.Tip), at.Commit)...)
	if err != nil || len(commits) == 0 {
		return at.Commit
	}
	moves, _ := l.repo.Reflog(ctx, reflogLimit)
	made := slices.DeleteFunc(moves, func(m gitcat.Move) bool { return !makesCommit(m.Action) })
	if slices.ContainsFunc(commits, l.notAmong(made)) {
		return at.Commit
	}
	base, _ := l.repo.MergeBase(ctx, at.Commit, c.Tip)
	return cmp.Or(base, at.Commit)
}

// label names a move among those of one worktree. A rebase can end at a commit that an earlier move made.
func label(move gitcat.Move) string { return fmt.Sprint(move.To.ID, makesCommit(move.Action)) }

// committed returns the changes of the commits that were made, as far as they are still on a branch.
func (l *look) committed(ctx context.Context, c *Checkout, made []gitcat.Move) ([]Change, error) {
	if len(made) == 0 {
		return nil, nil
	}
	revisions := append(excluding(l.next.Tip, l.remote), "HEAD", fmt.Sprint("--max-age=", oldest(made)))
	if l.last.Adopted != "" { // At the first look, the other branches may be years old.
		revisions = append(revisions, "--branches")
	}
	commits, err := gitcat.Repo{Dir: c.Top}.Log(ctx, project.MemoryDir, revisions...)
	if err != nil {
		return nil, err
	}
	changes := map[string]*Change{}
	for _, commit := range slices.DeleteFunc(commits, l.notAmong(made)) {
		for _, step := range commit.Changes {
			if changes[step.Path] == nil {
				changes[step.Path] = &Change{Kind: Own, Path: step.Path, Versions: []string{step.Old}, Top: c.Top, Branch: c.Branch}
			}
			change := changes[step.Path]
			change.Versions, change.Commit = append(change.Versions, step.New), commit
		}
	}
	if i := slices.IndexFunc(made, func(m gitcat.Move) bool { return endsConflict(m.Action) }); i >= 0 {
		err = resolutions(ctx, c, made[i].To, changes)
	}
	return sorted(changes), err
}

// makesCommit reports whether an action of the reflog records a person's work. Others move HEAD to commits that exist,
// or copy them.
func makesCommit(action string) bool {
	return strings.HasPrefix(action, "commit") || action == "revert" || endsConflict(action)
}

func endsConflict(action string) bool {
	return action == "commit (merge)" || action == "commit (cherry-pick)" || strings.HasSuffix(action, "(continue)")
}

func oldest(moves []gitcat.Move) int64 {
	first := moves[0].Time
	for _, m := range moves {
		first = min(first, m.Time)
	}
	return first
}

// notAmong returns a test for commits that are not the user's among those that were made. It knows a commit after a
// rebase too. A merge is nobody's own: it brings in what others wrote.
func (l *look) notAmong(made []gitcat.Move) func(gitcat.Commit) bool {
	user := l.project.AuthorName()
	return func(c gitcat.Commit) bool {
		return c.Parents > 1 || user != "" && c.Author != user || !slices.ContainsFunc(made, func(m gitcat.Move) bool {
			return m.To.Author == c.Author && m.To.Authored == c.Authored && m.To.Subject == c.Subject
		})
	}
}

// resolutions adds the files whose conflicts were resolved in a commit, for as long as git's index names them. It also
// adds those that the user wrote into a merge, as one does who renames a memory whose id the other side has taken.
func resolutions(ctx context.Context, c *Checkout, commit gitcat.Commit, changes map[string]*Change) error {
	index, err := gitcat.Repo{Dir: c.Top}.Index(ctx, project.MemoryDir)
	for path := range index.Resolved {
		if id := index.Staged[path]; id != "" {
			changes[path] = &Change{Kind: Resolved, Path: path, Versions: []string{"", id}, Top: c.Top, Branch: c.Branch, Commit: commit}
		}
	}
	for path, id := range addedByMerge(ctx, gitcat.Repo{Dir: c.Top}, commit) {
		if index.Staged[path] == id && changes[path] == nil {
			changes[path] = &Change{Kind: Own, Path: path, Versions: []string{"", id}, Top: c.Top, Branch: c.Branch, Commit: commit}
		}
	}
	return err
}

// addedByMerge returns the files of a merge that neither side had. If git cannot tell, they count once they have landed.
func addedByMerge(ctx context.Context, repo gitcat.Repo, merge gitcat.Commit) gitcat.Blobs {
	if merge.Parents != 2 {
		return nil
	}
	ours, _ := repo.Diff(ctx, merge.ID+"^1", merge.ID, project.MemoryDir)
	theirs, _ := repo.Diff(ctx, merge.ID+"^2", merge.ID, project.MemoryDir)
	added := gitcat.Blobs{}
	for _, change := range ours {
		if change.Old == "" && change.New != "" && slices.Contains(theirs, change) {
			added[change.Path] = change.New
		}
	}
	return added
}
