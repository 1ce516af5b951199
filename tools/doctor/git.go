package doctor

import (
	"context"

	"daybook/internal/team/share"
)

// sharing checks a store that is kept in git, and passes over any other.
func (e *exam) sharing(ctx context.Context) {
	inGit, advice, err := share.Advise(ctx, e.project)
	if !inGit {
		return
	}
	e.run("git", func() string {
		if err != nil {
			e.note(warning, `Check that "git status" works here.`, "%v", err)
		}
		for _, a := range advice {
			e.note(warning, a.Fix, "%s", a.Fault)
		}
		return "git tracks the shared memories, and no private file"
	})
}
