package ops

import (
	"context"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

func (s *Server) save(ctx context.Context, r api.SaveRequest) (api.Written, error) {
	record, redacted, err := recordOf(r)
	if err != nil {
		return api.Written{}, err
	}
	cues, redactedInCues, err := cleanCues(r.Caller.Actor, r.Cues)
	switch {
	case err != nil:
		return api.Written{}, err
	case !s.config.Load().Categories[record.Category].Enabled:
		return api.Written{}, fmt.Errorf("categories.%s.enabled is false in the configuration", record.Category)
	case r.Force && r.Caller.Actor.Kind != events.ActorUser:
		return api.Written{}, api.OnlyPerson("pass --force")
	}
	err = s.once(ctx, r.Caller, func(_ *state.State, cmd events.Command) (events.Event, error) {
		notes := events.Notes{Cues: cues, NewCues: len(cues) > 0}
		e := cmd.Propose(record, notes, events.Proposal{Force: r.Force, Sentence: r.Record == nil})
		e.Body.Redacted = slices.Concat(redactedInCues, redacted)
		return e, nil
	})
	if err != nil {
		return api.Written{}, err
	}
	result, err := s.outcome(ctx, r.Caller.Request)
	if warning := s.crowding(record.Category); warning != "" {
		warn(ctx, "%s", warning)
	}
	return result, err
}

// recordOf redacts before it tidies: a secret that was cut to fit a title, or put into lower case for
// a tag or an id, would no longer be recognised.
func recordOf(r api.SaveRequest) (record *events.Record, redacted []string, err error) {
	switch {
	case r.Record != nil:
		record, err = events.ParseRecord(r.Record, r.Category)
	case len(r.Sentence) > events.MaxRecordBytes:
		err = events.ErrTooLarge
	default:
		sentence := secrets.String(r.Sentence)
		if err := keepPrivate(r.Caller.Actor, &sentence); err != nil {
			return nil, nil, err
		}
		redacted = secrets.Redact(&sentence)
		record, err = events.FromSentence(r.Category, string(sentence))
	}
	if err != nil {
		return nil, nil, err
	}
	record.Tags = append(record.Tags, r.Tags...)
	if err := keepPrivate(r.Caller.Actor, record); err != nil {
		return nil, nil, err
	}
	redacted = append(redacted, secrets.Redact(record)...)
	return record, redacted, record.Tidy()
}
