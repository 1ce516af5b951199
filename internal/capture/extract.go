package capture

import (
	"slices"

	"daybook/events"
	"daybook/internal/plain"
	"daybook/internal/triage"
	"daybook/projections/state"
)

// extract drafts without a model: the person's outright statements, and the facts of the session.
func (j *job) extract() {
	var last string
	for _, t := range j.turns {
		if !t.human {
			last = t.text
			continue
		}
		for _, s := range triage.Statements(t.text) {
			if r, err := events.FromSentence(s.Category, s.Fact); err == nil {
				j.keep(events.Draft{Record: r, Proposal: events.Proposal{Sentence: true, Evidence: []string{s.Sentence}}})
			}
		}
	}
	const longest = 300
	goal, files := plain.Clip(plain.Line(j.goal), longest), j.files
	if old := j.summary(); old != nil {
		goal = old.Record.Content.(*events.SessionSummary).Goal
		files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Record.RelatedFiles, files))))
	}
	r, err := events.FromSentence(events.CategorySessionSummary, goal)
	if err != nil || !j.wants(r.Category) {
		return
	}
	content := r.Content.(*events.SessionSummary)
	if r.RelatedFiles, content.KeyChanges = files, files; last != "" {
		content.InProgress = []string{"Last state: " + plain.Clip(plain.Line(last), longest)}
	}
	j.keep(events.Draft{Record: r})
}

// summary returns the session's summary so far, or nil.
func (j *job) summary() (m *events.Memory) {
	probe, _ := events.FromSentence(events.CategorySessionSummary, "summary")
	j.Ledger.Read(func(s *state.State) {
		if found := s.Match(probe, events.Notes{Session: j.session}).Session; len(found) > 0 {
			m = found[0]
		}
	})
	return m
}
