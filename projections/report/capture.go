package report

import (
	"cmp"

	"daybook/events"
	"daybook/internal/activity"
)

// EventTypes returns the types of the journal's events that a Fold needs.
func EventTypes() []events.Type {
	return []events.Type{events.CaptureRequested, events.CaptureDrafted, events.CaptureCompleted, events.CaptureFailed, events.CaptureCued}
}

// Event folds in an event of the journal.
func (f *Fold) Event(e *events.Event) {
	i, ok := f.dayOf(e.Time)
	if !ok {
		return
	}
	c, day, details := &f.report.Capture, &f.report.Days[i], cmp.Or(e.Body.Capture, new(events.Capture))
	if e.Type == events.CaptureDrafted && e.Erased {
		f.unpriced[e.Cause] = true
	}
	if e.Type != events.CaptureCompleted || f.unpriced[e.Cause] { // a completion repeats the cost of its drafts
		c.SpendUSD += details.USD
		day.SpendUSD += details.USD
	}
	switch e.Type {
	case events.CaptureRequested:
		c.Requested++
		for _, category := range cmp.Or(details.Stretch, new(events.Stretch)).Categories {
			f.fired[category]++
		}
	case events.CaptureCompleted:
		c.Completed++
		day.Captures++
		f.failures = 0
		for outcome, n := range details.Outcomes {
			c.Outcomes[outcome] += n
		}
	case events.CaptureFailed:
		c.Failed++
		day.CaptureFailures++
		f.failures++
	}
}

func (f *Fold) triage(e *activity.Entry) {
	if e.Error == "" {
		f.untriaged = 0
	}
	if e.Type != "triage.score" {
		return
	}
	f.report.Capture.Triaged++
	for _, category := range events.Categories() {
		if e.Numbers[string(category)] > 0 {
			f.scored[category]++
		}
	}
}

func (f *Fold) finishCapture() {
	c := &f.report.Capture
	c.SpendUSD = dollars(c.SpendUSD)
	for _, category := range events.Categories() {
		if t := (Trigger{category, max(f.scored[category], f.fired[category]), f.fired[category]}); t.Scored > 0 {
			c.Categories = append(c.Categories, t)
		}
	}
}
