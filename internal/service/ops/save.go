package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

func (s *Server) save(ctx context.Context, r api.SaveRequest) (api.Written, error) {
	record, redacted, err := recordOf(r)
	if err != nil {
		return api.Written{}, err
	}
	cues, redactedInCues, err := cleanCues(r.Caller.Actor, r.Cues)
	if err != nil {
		return api.Written{}, err
	}
	proposal, err := s.proposalOf(ctx, r, record.Category)
	if err != nil {
		return api.Written{}, err
	}
	err = s.once(ctx, r.Caller, func(_ *state.State, cmd events.Command) (events.Event, error) {
		notes := events.Notes{Cues: cues, NewCues: len(cues) > 0}
		e := cmd.Propose(record, notes, proposal)
		e.Body.Redacted = slices.Concat(redactedInCues, redacted)
		return e, nil
	})
	if err != nil {
		return api.Written{}, err
	}
	result, err := s.outcome(ctx, r.Caller.Request)
	s.addNeighbours(ctx, &result, proposal.Supersedes)
	if warning := s.crowding(record.Category); warning != "" {
		warn(ctx, "%s", warning)
	}
	return result, err
}

// proposalOf returns what a save asks of dedup, if it may ask that.
func (s *Server) proposalOf(ctx context.Context, r api.SaveRequest, category events.Category) (events.Proposal, error) {
	proposal := events.Proposal{Force: r.Force, Sentence: r.Record == nil}
	switch {
	case !s.config.Load().Categories[category].Enabled:
		return proposal, fmt.Errorf("categories.%s.enabled is false in the configuration", category)
	case s.project.IsPersonal() && category == events.CategorySessionSummary:
		return proposal, errors.New("a session summary belongs to its project, and cannot be personal")
	case r.Force && r.Caller.Actor.Kind != events.ActorUser:
		return proposal, api.OnlyPerson("pass --force")
	case r.Supersedes == "":
		return proposal, nil
	}
	old, err := s.ledger.ResolveFresh(ctx, r.Supersedes)
	if err != nil {
		return proposal, err
	}
	if outlasts(old, category) {
		return proposal, errSummaryAsSuccessor
	}
	proposal.Supersedes = old.Key
	return proposal, nil
}

// recordOf redacts before it tidies: a secret that was cut to fit a title, or put into lower case for
// a tag or an id, would no longer be recognised.
func recordOf(r api.SaveRequest) (record *events.Record, redacted []string, err error) {
	if r.Record != nil {
		record, err = events.ParseRecord(r.Record, r.Category)
	} else {
		record, redacted, err = fromSentence(r.Caller.Actor, r.Category, r.Sentence)
	}
	if err == nil {
		record, err = withChoices(record, r)
	}
	if err != nil {
		return nil, nil, err
	}
	record.Tags = append(record.Tags, r.Tags...)
	for _, file := range r.Files {
		if !slices.Contains(record.RelatedFiles, file) {
			record.RelatedFiles = append(record.RelatedFiles, file)
		}
	}
	if err := keepPrivate(r.Caller.Actor, record); err != nil {
		return nil, nil, err
	}
	redacted = append(redacted, secrets.Redact(record)...)
	return record, redacted, record.Tidy()
}

// withChoices gives a record the strength or the severity that the request asks for.
func withChoices(record *events.Record, r api.SaveRequest) (*events.Record, error) {
	switch {
	case r.Strength == "" && r.Severity == "":
		return record, nil
	case r.Strength != "" && record.Category != events.CategoryPreference:
		return nil, errors.New("only a preference has a strength")
	case r.Severity != "" && record.Category != events.CategoryConstraint:
		return nil, errors.New("only a constraint has a severity")
	}
	var patch struct {
		Content struct {
			Strength string `json:"strength,omitempty"`
			Severity string `json:"severity,omitempty"`
		} `json:"content"`
	}
	patch.Content.Strength, patch.Content.Severity = r.Strength, r.Severity
	data, _ := jsondoc.Line(patch) // strings always encode
	return record.Patched(data)
}
