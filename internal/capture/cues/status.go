package cues

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/clock"
)

// Status says how many memories lack cues, and why none are being written if that is so. obstacle is the
// reason for which capture would call no model now, or "".
func (w *Writer) Status(ctx context.Context, obstacle string) api.CueStatus {
	lacking, s := w.lacking(), w.currentSchedule()
	status := api.CueStatus{Missing: len(lacking)}
	switch {
	case len(lacking) == 0:
	case !w.Config.Load().Capture.Cues:
		status.Reason = "capture.cues is false"
	case obstacle != "":
		status.Reason = obstacle
	case !w.calling.Load():
		status.Reason = s.whyNoneIsDue(lacking, clock.Now())
	}
	tried := slices.ContainsFunc(lacking, func(m *events.Memory) bool { return s.attemptsAt(m).Count > 0 })
	if tried && s.Failure > 0 {
		e, _ := w.Journal.Get(ctx, s.Failure) // the count stands without it
		status.Error = e.Body.Reason
	}
	return status
}

// whyNoneIsDue returns "" if one of the memories is due.
func (s *schedule) whyNoneIsDue(lacking []*events.Memory, now time.Time) string {
	s.advance(lacking, now)
	var retries []time.Time
	leftToTeam := false
	for _, m := range lacking {
		if at, ok := s.nextAttempt(m); s.leftToTeam(m) {
			leftToTeam = true
		} else if ok {
			retries = append(retries, at)
		}
	}
	switch {
	case len(retries) > 0:
		if next := slices.MinFunc(retries, time.Time.Compare); next.After(now) {
			return "the next try is at " + next.Local().Format("2006-01-02 15:04")
		}
		return ""
	case leftToTeam:
		return "the teammates who wrote the memories have the first turn"
	}
	return fmt.Sprintf(`%d tries have failed, and "daybook capture" starts them afresh`, len(steps))
}
