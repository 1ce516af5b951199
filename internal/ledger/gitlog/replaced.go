package gitlog

import (
	"context"
	"slices"
	"strings"

	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// joinsBranches reports whether a move ends a rebase, or makes a merge commit.
func joinsBranches(move gitcat.Move) bool {
	return endsRebase(move) || move.Action == "commit (merge)" || strings.HasPrefix(move.Detail, "Merge made")
}

func endsRebase(move gitcat.Move) bool { return strings.HasSuffix(move.Action, "(finish)") }

// replaced returns the files that the user's branch had changed, and that the first of the moves has changed again.
// A conflict that is resolved for the other side leaves no trace on the default branch, so only this tells that the
// user has given their change up. If git cannot tell any more, the change goes on counting.
func (l *look) replaced(ctx context.Context, c *Checkout, moves []gitcat.Move) []Change {
	before, after := headBefore(moves), moves[0].To
	switch {
	case before == "" || !HasMemories(l.next.Entries) && !HasMemories(c.Entries):
		return nil
	case endsRebase(moves[0]):
		return l.replacedOn(ctx, c, before, after.ID, after)
	}
	merged := after.ID + "^2" // Either side of a merge may be the user's branch.
	return append(l.replacedOn(ctx, c, before, merged, after), l.replacedOn(ctx, c, merged, before, after)...)
}

// replacedOn returns the files that one side had changed since it left the other, and that after has changed again.
func (l *look) replacedOn(ctx context.Context, c *Checkout, before, other string, after gitcat.Commit) (changes []Change) {
	if ahead, err := l.repo.Log(ctx, project.MemoryDir, append(excluding(l.next.Tip), before)...); err != nil || len(ahead) == 0 {
		return nil // The default branch's history has that side, and tells what became of it.
	}
	base, err := l.repo.MergeBase(ctx, before, other)
	if err != nil || base == "" {
		return nil
	}
	mine, _ := l.repo.Diff(ctx, base, before, project.MemoryDir)
	if len(mine) == 0 {
		return nil
	}
	moved, _ := l.repo.Diff(ctx, before, after.ID, project.MemoryDir)
	tip, _ := l.repo.Files(ctx, l.next.Tip, project.MemoryDir)
	began := gitcat.Blobs{}
	for _, change := range mine {
		began[change.Path] = change.Old
	}
	for _, change := range moved {
		if id, isMine := began[change.Path]; isMine {
			changes = append(changes, Change{
				Kind: Replaced, Path: change.Path, Versions: []string{id, change.Old, tip[change.Path], change.New},
				Top: c.Top, Branch: c.Branch, Commit: after,
			})
		}
	}
	return changes
}

// headBefore returns the commit at which the branch stood before the first of the moves, or "" if the reflog does not
// say. It does not for a rebase that was started from another branch.
func headBefore(moves []gitcat.Move) string {
	start := 0
	if endsRebase(moves[0]) {
		start = slices.IndexFunc(moves, func(m gitcat.Move) bool { return strings.HasSuffix(m.Action, "(start)") })
	}
	if start < 0 || start+1 == len(moves) {
		return ""
	}
	earlier := moves[start+1:]
	branch, rebased := strings.CutPrefix(moves[0].Detail, "returning to "+localPrefix)
	last := slices.IndexFunc(earlier, func(m gitcat.Move) bool { return m.Action == "checkout" || endsRebase(m) })
	if rebased && last >= 0 && !strings.HasSuffix(earlier[last].Detail, " "+branch) && earlier[last].Detail != moves[0].Detail {
		return ""
	}
	return earlier[0].To.ID
}
