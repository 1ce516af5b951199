package ops

import (
	"errors"
	"slices"

	"daybook/events"
	"daybook/internal/lib/cuelist"
	"daybook/internal/secrets"
)

// cleanCues checks, redacts and tidies the cues of a request. It also returns the rules that found a secret.
func cleanCues(by events.Actor, given []string) (clean, redacted []string, err error) {
	if err := cuelist.Check(given); err != nil {
		return nil, nil, err
	}
	// An invisible character could hide a secret from the scan, so tidying comes first.
	holder := events.Event{Body: events.Body{Notes: events.Notes{Cues: cuelist.Tidy(given)}}}
	if err := keepPrivate(by, &holder); err != nil {
		return nil, nil, err
	}
	redacted = secrets.Redact(&holder)
	onlyMask := func(cue string) bool { return cue == secrets.Mask }
	return slices.DeleteFunc(cuelist.Tidy(holder.Body.Notes.Cues), onlyMask), redacted, nil
}

// updateWithCues is Update that also gives m new cues, if there are any. Cues alone make no revision.
func updateWithCues(cmd events.Command, m *events.Memory, wanted *events.Record, cues []string, gone func(string) bool) (events.Event, error) {
	e, err := cmd.Update(m, wanted, gone)
	if errors.Is(err, events.ErrUnchanged) {
		return cmd.Cue(m, cues)
	}
	if len(cues) > 0 {
		e.Body.Notes.Cues, e.Body.Notes.NewCues = cues, true
	}
	return e, err
}
