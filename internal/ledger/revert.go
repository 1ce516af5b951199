package ledger

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"daybook/events"
	"daybook/internal/lib/gitcat"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/projections/views"
)

// takesEditBack reports whether a file that shows an earlier revision of its memory has gone back from an edit that
// was adopted from it. A view that is due may just not have been written yet.
func (l *Ledger) takesEditBack(m *events.Memory, found *events.Record) bool {
	_, due := l.views.due[m.Key]
	return m.Head.By == events.ActorFile && !m.Head.Pulled && !due && !found.Matches(m.Record)
}

// settleReverts decides on the files that went back from an adopted edit. What git's index holds may have come from an
// old checkout, which reverts nothing. Anything else a person has put there, so it is an edit like any other.
func (l *Ledger) settleReverts(ctx context.Context, found []finding) {
	git := gitcat.Reader{Dir: l.project.Root, MaxSize: 4 * events.MaxRecordBytes}
	defer git.Close() //nolint:errcheck // mayBeCheckout has seen any failure
	for i := range found {
		f := &found[i]
		switch {
		case f.condition != reverted:
			delete(l.reverted, f.Place)
		case f.err != nil || l.mayBeCheckout(ctx, &git, f):
			l.reverted[f.Place] = f.problem()
		default:
			delete(l.reverted, f.Place)
			f.condition = edited
		}
	}
}

// mayBeCheckout reports whether git's index holds what a file says, or git cannot tell.
func (l *Ledger) mayBeCheckout(ctx context.Context, git *gitcat.Reader, f *finding) bool {
	if _, err := os.Lstat(filepath.Join(l.project.Root, ".git")); err != nil {
		return false
	}
	staged, err := events.ParseView(git.Staged(ctx, f.Path()), f.Category, f.Slug)
	return git.Err() != nil || err == nil && staged.Matches(f.adoption.Body.Record)
}

// reportReverts follows a scan of all files. It gives one notice, since a checkout can concern many.
func (l *Ledger) reportReverts() {
	var texts []string
	if all := slices.SortedFunc(maps.Values(l.reverted), byPath); len(all) > 0 {
		text := project.MemoryDir + "/" + all[0].String()
		if len(all) > 1 {
			text += fmt.Sprintf(` "daybook status" lists %s like it.`, plain.Count(len(all)-1, "more file", "more files"))
		}
		texts = append(texts, text)
	}
	l.notices.RaiseOnly(revertedFiles, texts)
}

// revertProblem says what became of a file that went back from an adopted edit, and how to have its way.
func revertProblem(f *finding) views.Problem {
	return views.Problem{Path: f.String(), What: fmt.Sprintf(
		`shows an earlier revision, but the memory keeps the later edit. If that is wrong, run "daybook undo %d".`, f.memory.Head.Seq)}
}
