package consumers

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// Enforce's rules, each named after its configuration key.
const (
	ruleMaxRetained   events.Rule = "max_retained"
	ruleRetentionDays events.Rule = "retention_days"
	ruleGracePeriod   events.Rule = "grace_period_days"
)

// Limits bound the active memories of a category. Zero is no limit.
type Limits struct {
	MaxRetained   int
	RetentionDays int
	MaxRetire     int // in one pass; zero stands for max(10, 10 × MaxRetained)
}

// Retire returns the retirements of a category's expired memories, and then those that bring it within the
// limits, oldest first. A memory's age counts from its latest revision, so adopting or restoring one never makes
// it too old at once. A memory that a teammate made or changed neither counts nor is retired.
func (l Limits) Retire(s *state.State, cmd events.Command, category events.Category, live func(session string) bool) []events.Event {
	var plan []events.Event
	if category == events.CategoryConstraint {
		plan = retireExpired(s, cmd)
	}
	plan = plan[:min(len(plan), cmp.Or(l.MaxRetire, len(plan)))]
	if l.MaxRetained == 0 && l.RetentionDays == 0 {
		return plan
	}
	var active []*events.Memory
	newest := s.ConfigChange() // the last event that narrowed the window or added to it
	for m := range s.In(category) {
		if m.Active() && !m.Shared && !state.Expired(m.Record, cmd.Now.Time().Local()) {
			active = append(active, m)
			if m.Entered.Seq > newest.Seq {
				newest = m.Entered.Ref
			}
		}
	}
	sortOldestFirst(active)
	tooOld := func(m *events.Memory) bool { return l.RetentionDays > 0 && hasAged(m, cmd.Now, l.RetentionDays) }
	excess := 0
	if l.MaxRetained > 0 {
		excess = len(slices.DeleteFunc(slices.Clone(active), tooOld)) - l.MaxRetained
	}

	for _, m := range active {
		switch {
		case len(plan) >= cmp.Or(l.MaxRetire, max(10, 10*l.MaxRetained)):
			return plan
		case tooOld(m):
			cmd.Rule, cmd.Cause = ruleRetentionDays, m.Head.Ref
			cmd.Reason = "unchanged for " + plain.Count(l.RetentionDays, "day", "days")
		case excess > 0:
			excess--
			cmd.Rule, cmd.Cause = ruleMaxRetained, newest
			cmd.Reason = fmt.Sprintf("not among the newest %d in %s", l.MaxRetained, category.Folder())
		default:
			continue
		}
		if m.Notes.Session == "" || !live(m.Notes.Session) {
			e, _ := cmd.Move(m, events.MemoryRetired) // it is active
			plan = append(plan, withLowestLamport(e, m))
		}
	}
	return plan
}

// Clean returns the events that take a category's retired memories out of the views, once they have
// been left alone for the grace period. In a team that is left to the device of the latest revision.
//
// A superseded memory stays while it leads to an active one, since its file is how a new clone learns of the link.
func Clean(s *state.State, cmd events.Command, category events.Category, graceDays int) []events.Event {
	var due []*events.Memory
	for m := range s.In(category) {
		if m.Record.Status == events.StatusRetired && !m.Cleaned() && !m.Head.Pulled && hasAged(m, cmd.Now, graceDays) && s.Current(m) == nil {
			due = append(due, m)
		}
	}
	sortOldestFirst(due)
	plan := make([]events.Event, len(due))
	for i, m := range due {
		cmd.Rule, cmd.Cause = ruleGracePeriod, m.Head.Ref
		cmd.Reason = "retired for " + plain.Count(graceDays, "day", "days")
		e, _ := cmd.Clean(m) // it is retired and not yet cleaned
		plan[i] = withLowestLamport(e, m)
	}
	return plan
}

// withLowestLamport gives a revision of m the lowest counter that puts it in force, so that it does not
// overrule what a teammate has done to m meanwhile.
func withLowestLamport(e events.Event, m *events.Memory) events.Event {
	e.Lamport = m.Head.Lamport + 1
	return e
}

func hasAged(m *events.Memory, now events.Instant, days int) bool {
	return now.Time().Sub(m.Head.Time.Time()) >= time.Duration(days)*24*time.Hour
}

// sortOldestFirst breaks ties by journal order, since records only give the time to the second.
func sortOldestFirst(memories []*events.Memory) {
	since := make(map[*events.Memory]int64, len(memories))
	slices.SortFunc(memories, func(a, b *events.Memory) int { return cmp.Compare(a.Entered.Seq, b.Entered.Seq) })
	var latest events.Instant // if the clock was set back, the time that it lost is added again
	for _, m := range memories {
		latest = max(latest, m.Entered.Time)
		since[m] = m.Since().Time().Unix() + latest.Time().Unix() - m.Entered.Time.Time().Unix()
	}
	slices.SortFunc(memories, func(a, b *events.Memory) int {
		return cmp.Or(cmp.Compare(since[a], since[b]), cmp.Compare(a.Entered.Seq, b.Entered.Seq))
	})
}
