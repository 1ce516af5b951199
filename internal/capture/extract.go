package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/capture/triage"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// extract drafts without a model: the person's outright statements, and the facts of the session.
func (j *job) extract(ctx context.Context) error {
	before, err := j.readExcerpt(ctx, &events.Stretch{Transcript: j.stretch.Transcript, To: j.stretch.From})
	if err != nil {
		return err
	}
	facts := factSheet{saved: j.savedLike}
	for _, t := range before.turns {
		if t.human {
			facts.follow(t.text)
		}
	}
	for _, t := range j.turns {
		if t.human {
			facts.hear(t.text)
		}
	}
	for _, f := range facts.list {
		if r, err := events.FromSentence(f.Category, f.Fact); err == nil {
			j.keep(events.Draft{Record: r, Proposal: events.Proposal{Sentence: true, Evidence: []string{f.Sentence}, Supersedes: f.replaces}})
		}
	}
	if j.wants(events.CategorySessionSummary) {
		j.extractSummary(before)
	}
	return nil
}

// savedLike returns the active memories that resemble a message, the closest first. Summaries state no fact.
func (j *job) savedLike(text string) (memories []*events.Memory) {
	const most = 8
	probe, err := events.FromSentence(events.CategoryDecision, text)
	if err != nil {
		return nil
	}
	statesFact := func(m *events.Memory) bool { return m.Active() && m.Record.Category != events.CategorySessionSummary }
	j.Ledger.Read(func(s *state.State) {
		for _, hit := range s.Search(probe.Title, most, statesFact) {
			memories = append(memories, hit.Memory)
		}
	})
	return memories
}

// extractSummary sums up the session: what came before the stretch, and the stretch itself.
func (j *job) extractSummary(before *excerpt) {
	const longest, filesNamed = 300, 3
	goal, files := triage.Goal(cmp.Or(before.goal, j.goal)), slices.Concat(before.files, j.files)
	if old := j.summary(); old != nil {
		goal, files = cmp.Or(goal, old.Record.Content.(*events.SessionSummary).Goal), append(files, old.Record.RelatedFiles...)
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	if goal == "" && len(files) > 0 {
		goal = "Change " + strings.Join(files[:min(len(files), filesNamed)], ", ")
	}
	r, err := events.FromSentence(events.CategorySessionSummary, plain.Clip(triage.Headline(plain.Line(goal)), longest))
	if err != nil { // nothing says what the session was about
		return
	}
	content := r.Content.(*events.SessionSummary)
	r.RelatedFiles, content.Goal, content.KeyChanges = files, plain.Clip(plain.Line(goal), longest), files
	for _, t := range j.turns {
		if !t.human {
			content.InProgress = []string{"Last state: " + plain.Clip(plain.Line(t.text), longest)}
		}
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
