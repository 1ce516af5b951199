package main

import (
	"fmt"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
	"daybook/internal/lib/related"
)

// doubts asks which memories may no longer hold in this worktree.
func doubts(a *app) (api.LintResult, error) {
	p, err := a.project()
	if err != nil {
		return api.LintResult{}, err
	}
	return call(a, api.Lint, api.LintRequest{Worktree: p.Worktree})
}

func printDoubts(d api.LintResult) {
	const settlePair = `"daybook supersede OLD NEW" or "daybook keep-both ID ID" settles a pair:`
	const settleOne = `If one still holds, "daybook confirm ID". Otherwise edit or retire it:`
	printSection(`Contradictions that a model found. `+settlePair, d.Contradictions, func(pair api.Contradiction) string {
		return "older " + titled(pair.Older) + "\n  newer " + titled(pair.Newer)
	})
	printSection(`Superseded by each other, so none is recalled. Choose one with "daybook restore ID":`, d.Circular, titled)
	printSection(`Stale memories. `+settleOne, d.Stale, func(m api.StaleMemory) string {
		return m.String() + "\n    " + plain.Line(related.Describe(m.Files))
	})
	printSection(`Similar memories. `+settlePair, d.Similar, func(pair api.SimilarPair) string {
		return fmt.Sprintf("%.0f%% alike\n    %s\n    %s", 100*pair.Score, titled(pair.Memories[0]), titled(pair.Memories[1]))
	})
	printSection(`Expiry dates. Change one with "daybook edit ID", or retire its constraint:`, d.Expiries, func(m api.Expiry) string {
		return m.String() + "\n    " + m.Problem
	})
	printFirst(`Recalled often, and never confirmed. `+settleOne, d.Unconfirmed, func(m api.RecallCount) string {
		return fmt.Sprintf("%s (%d times)", titled(m.Named), m.Recalls)
	})
	printFirst(`Never recalled, as far back as the log goes. `+settleOne, d.NeverRecalled, titled)
}

// printSection prints a heading and its items, if there are any.
func printSection[T any](heading string, items []T, describe func(T) string) {
	if len(items) > 0 {
		say(advice(heading))
	}
	for _, item := range items {
		say("  " + describe(item))
	}
}

// printFirst is printSection for a list that may hold much of the store.
func printFirst[T any](heading string, items []T, describe func(T) string) {
	const most = 10
	printSection(heading, items[:min(len(items), most)], describe)
	if len(items) > most {
		say(advice(fmt.Sprintf(`  and %d more, which "daybook review --json" lists`, len(items)-most)))
	}
}
