package capture

import (
	"cmp"
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/capture/triage"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

// extract drafts without a model: the person's outright statements, and the facts of the session.
func (j *job) extract(ctx context.Context) error {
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
	if !j.wants(events.CategorySessionSummary) {
		return nil
	}
	const longest = 300
	goal, files, err := j.earlier(ctx)
	if err != nil {
		return err
	}
	files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(files, j.files))))
	if r, err := events.FromSentence(events.CategorySessionSummary, plain.Clip(plain.Line(cmp.Or(goal, j.goal)), longest)); err == nil {
		content := r.Content.(*events.SessionSummary)
		r.RelatedFiles, content.KeyChanges = files, files
		if last != "" {
			content.InProgress = []string{"Last state: " + plain.Clip(plain.Line(last), longest)}
		}
		j.keep(events.Draft{Record: r})
	}
	return nil
}

// earlier returns the session's goal and the files that it changed before this stretch. They are in its
// summary or, if it was too slight for one until now, in its transcript.
func (j *job) earlier(ctx context.Context) (goal string, files []string, err error) {
	if old := j.summary(); old != nil {
		return old.Record.Content.(*events.SessionSummary).Goal, old.Record.RelatedFiles, nil
	}
	x, err := j.readExcerpt(ctx, &events.Stretch{Transcript: j.stretch.Transcript, To: j.stretch.From})
	return x.goal, x.files, err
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
