package main

import (
	"fmt"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
	"daybook/internal/lib/related"
)

// doubts asks which memories are stale in this worktree, and which are much alike.
func doubts(a *app) (api.LintResult, error) {
	p, err := a.project()
	if err != nil {
		return api.LintResult{}, err
	}
	return call(a, api.Lint, api.LintRequest{Worktree: p.Worktree})
}

func printDoubts(d api.LintResult) {
	if len(d.Stale) > 0 {
		say(`Stale memories. Bring one up to date with "daybook edit ID", or drop it with "daybook retire ID":`)
		for _, m := range d.Stale {
			say(fmt.Sprintf("  %s\n    %s", m.Named, plain.Line(related.Describe(m.Files))))
		}
	}
	if len(d.Similar) > 0 {
		say(`Similar memories. If one repeats or contradicts the other, "daybook retire ID" it:`)
		for _, pair := range d.Similar {
			say(fmt.Sprintf("  %.0f%% alike", 100*pair.Score))
			for _, m := range pair.Memories {
				say(fmt.Sprintf("    %s: %s", m, plain.Line(m.Title)))
			}
		}
	}
}
