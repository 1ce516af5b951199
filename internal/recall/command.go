package recall

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/recall/command"
	"daybook/internal/recall/injected"
	"daybook/projections/state"
)

// forCommands offers the memories about the commands that a shell is about to run. It goes by words alone,
// since a command has an exact name.
//
// A host shows the model what a hook adds only together with the command's output. So a firm rule that
// names a command stops it, once in a context, even if the briefing had that rule long ago.
func (r *Recaller) forCommands(_ context.Context, o occasion) offer {
	const maxCommands = 8
	found := offer{intro: "Saved notes on this command"}
	commands := command.Distinct(o.Commands)
	// Without a session, nothing could tell the second try from the first.
	mayStop := o.cfg.Retrieval.StopCommands && o.Session != "" && !o.Ran
	for _, c := range commands[:min(len(commands), maxCommands)] {
		first := len(found.items)
		for _, hit := range r.mentioning(c, Filter(o.cfg)) {
			it := item{Memory: hit.Memory, score: hit.Score}
			switch named := slices.ContainsFunc(textsOf(hit.Record), c.NamedIn); {
			case named && mayStop && !c.IsPlainWord() && isFirm(hit.Record, c.NamedIn):
				it.form = injected.Refusal
			case named && isRule(hit.Memory):
				it.form = injected.Full
			case named, isRule(hit.Memory) && slices.ContainsFunc(append([]string{hit.Record.Title}, hit.Notes.Cues...), c.ActionIn):
				it.form = injected.Line
			default:
				continue
			}
			found.items = append(found.items, it)
		}
		yieldToProject(found.items[first:])
		found.items = append(found.items, r.successors(c, Filter(o.cfg))...)
	}
	slices.SortStableFunc(found.items, func(a, b item) int { return int(b.form - a.form) })
	seen := map[events.Key]bool{}
	found.items = slices.DeleteFunc(found.items, func(it item) bool {
		repeated := seen[it.Key]
		seen[it.Key] = true
		return repeated
	})
	// A command that is run again and again must not page through the store, three memories at a time.
	refusals := len(slices.DeleteFunc(slices.Clone(found.items), func(it item) bool { return it.form != injected.Refusal }))
	found.items = found.items[:min(len(found.items), max(refusals, o.cfg.Retrieval.MaxInject))]
	return found
}

// mentioning returns the memories that share the most with a command's name. Rules are looked for by
// themselves, so that no number of other memories can hide one.
func (r *Recaller) mentioning(c command.Command, keep state.Filter) (hits []state.Hit) {
	const candidates = 32
	r.readBoth(func(s *state.State) {
		rules, _ := s.MatchWords(c.String(), candidates, func(m *events.Memory) bool { return isRule(m) && keep(m) })
		others, _ := s.MatchWords(c.String(), candidates, func(m *events.Memory) bool {
			return !isRule(m) && m.Record.Category != events.CategorySessionSummary && keep(m)
		})
		hits = slices.Concat(hits, rules, others)
	})
	return hits
}

// successors returns a line for each memory that replaced one which names a command. A rule that was superseded
// stops nothing, but the agent may be acting on it.
func (r *Recaller) successors(c command.Command, keep state.Filter) (items []item) {
	const candidates = 8
	r.readBoth(func(s *state.State) {
		hits, _ := s.MatchWords(c.String(), candidates, func(m *events.Memory) bool { return !m.Active() && s.Current(m) != nil })
		for _, old := range hits {
			if m := s.Current(old.Memory); keep(m) && slices.ContainsFunc(textsOf(old.Record), c.NamedIn) {
				items = append(items, item{Memory: m, score: old.Score, form: injected.Line})
			}
		}
	})
	return items
}

// textsOf returns a record's title and each line of its content.
func textsOf(r *events.Record) []string {
	texts := []string{r.Title}
	for _, section := range r.Sections() {
		texts = append(texts, section.Lines...)
	}
	return texts
}
