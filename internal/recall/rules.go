package recall

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/projections/state"
)

// A priority is how binding a memory is. Only preferences and constraints are rules.
type priority int

const (
	optional priority = iota // no rule, or one that is soft, of low severity or no longer active
	standing
	firm // strong, or of high severity
)

// absolute matches the words with which people state a firm rule. One that is saved as a sentence has no
// other way to say so.
var absolute = regexp.MustCompile(`(?i)\b(always|never|must|do not|don['’]t)\b`)

func priorityOf(r *events.Record) priority {
	switch gradeOf(r) {
	case "strong", "high":
		return firm
	case "default", "medium":
		return standing
	}
	return optional
}

// isFirm reports whether a rule is binding enough to stop a command. A statement of several lines is a list of
// rules, and only the lines that name the command count.
func isFirm(r *events.Record, names func(line string) bool) bool {
	lines := strings.Split(r.Statement(), "\n")
	if len(lines) > 1 {
		lines = slices.DeleteFunc(lines, func(line string) bool { return !names(line) })
	}
	return priorityOf(r) == firm || priorityOf(r) == standing && slices.ContainsFunc(append(lines, r.Title), absolute.MatchString)
}

// gradeOf returns the strength or severity of a rule in force, and "" for any other memory.
func gradeOf(r *events.Record) string {
	switch c := r.Content.(type) {
	case *events.Preference:
		return c.Strength
	case *events.Constraint:
		if c.Active {
			return c.Severity
		}
	}
	return ""
}

func isRule(m *events.Memory) bool { return gradeOf(m.Record) != "" }

// isInstruction reports whether m is a rule that this user saved or said. Anyone may have written the rest.
func isInstruction(m *events.Memory) bool { return m.Own && isRule(m) }

// standingRules returns the rules that hold for all work, the most binding first. Constraints and
// preferences take turns, so that a budget never goes to one kind alone.
func standingRules(s *state.State, keep state.Filter) (rules []*events.Memory) {
	for _, p := range []priority{firm, standing} {
		var kinds [2][]*events.Memory
		for i, category := range []events.Category{events.CategoryConstraint, events.CategoryPreference} {
			for m := range s.In(category) {
				if priorityOf(m.Record) == p && keep(m) {
					kinds[i] = append(kinds[i], m)
				}
			}
			kinds[i] = bestFirst(kinds[i], func(*events.Memory, time.Time) float64 { return 0 })
		}
		for turn := range max(len(kinds[0]), len(kinds[1])) {
			for _, kind := range kinds {
				if turn < len(kind) {
					rules = append(rules, kind[turn])
				}
			}
		}
	}
	return rules
}

// bestFirst sorts memories by a score, and those with equal scores as newestFirst does. It reads each
// record's time once, which matters in a large store.
func bestFirst(memories []*events.Memory, score func(m *events.Memory, updated time.Time) float64) []*events.Memory {
	type scored struct {
		memory  *events.Memory
		score   float64
		updated int64
		seq     uint64
	}
	all := make([]scored, len(memories))
	for i, m := range memories {
		t := updated(m.Record)
		all[i] = scored{m, score(m, t), t.Unix(), m.Head.Seq}
	}
	slices.SortFunc(all, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.updated, a.updated), cmp.Compare(b.seq, a.seq))
	})
	for i, s := range all {
		memories[i] = s.memory
	}
	return memories
}

// newestFirst goes by the records' own times, since a whole store may be adopted in one moment.
func newestFirst(a, b *events.Memory) int {
	return cmp.Or(updated(b.Record).Compare(updated(a.Record)), cmp.Compare(b.Head.Seq, a.Head.Seq))
}

// updated returns the zero time for one that cannot be read.
func updated(r *events.Record) time.Time {
	t, _ := time.Parse(time.RFC3339, r.UpdatedAt)
	return t
}
