package recall

import (
	"context"
	"math"
	"time"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/recall/injected"
	"daybook/internal/recall/rank"
	"daybook/projections/state"
)

// briefing offers a new context where work on this branch stopped, the rules that always hold, and the
// titles of everything else.
func (r *Recaller) briefing(ctx context.Context, o occasion) offer {
	here, keep := r.checkout(o), Filter(o.cfg)
	r.stale.Visit(here.Worktree)
	branch, _ := here.Head()
	found := offer{intro: "This project's saved notes, which may be out of date", briefing: true}
	var summaries, rules []*events.Memory
	r.ledger.Read(func(s *state.State) { summaries = summariesFor(s, keep, branch) })
	summary := r.summaryOwners.firstOwn(ctx, here, summaries)
	// A resumed session knows better than its own summary where it stopped.
	if summary != nil && (!o.Resumed || summary.Notes.Session != o.Session) {
		found.items = append(found.items, item{Memory: summary, form: injected.Full})
	}
	r.readBoth(func(s *state.State) {
		rules = append(rules, standingRules(s, keep)...)
		for m := range s.All() {
			if m != summary && priorityOf(m.Record) == optional && keep(m) {
				found.index = append(found.index, m)
			}
		}
	})
	found.items = append(found.items, titlesOf(rules)...)
	found.index = bestFirst(found.index, relevance(here.Folder(), branch, r.injected.Counts()))
	return found
}

// forSubagent offers the rules that a subagent cannot learn from its task.
func (r *Recaller) forSubagent(_ context.Context, o occasion) offer {
	var rules []*events.Memory
	r.readBoth(func(s *state.State) { rules = append(rules, standingRules(s, Filter(o.cfg))...) })
	return offer{intro: "This project's saved constraints and preferences", items: titlesOf(rules), briefing: true}
}

func titlesOf(memories []*events.Memory) []item {
	items := make([]item, len(memories))
	for i, m := range memories {
		items[i] = item{Memory: m, form: injected.Title}
	}
	return items
}

// relevance returns the score that orders the index, for a session in a folder and on a branch. Each
// reason to list a memory early adds at most 1, but the folder adds 2.
func relevance(folder, branch string, recalls map[events.ID]int) func(*events.Memory, time.Time) float64 {
	const halfLife = 30 * 24 * time.Hour
	now := clock.Now()
	return func(m *events.Memory, updated time.Time) float64 {
		score := math.Exp2(-max(0, now.Sub(updated).Hours()/halfLife.Hours()))
		score += 1 - math.Exp2(-float64(recalls[m.Head.ID]))
		if branch != "" && m.Origin.Branch == branch {
			score++
		}
		if rank.BearsOn(m, folder) {
			score += 2
		}
		if state.Lapsed(m.Record) != "" {
			score -= 2
		}
		return score
	}
}
