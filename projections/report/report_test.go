package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/activity"
)

const prompt = "UserPromptSubmit"

// now is in a zone whose days begin when it is still yesterday in UTC.
var now = time.Date(2026, time.March, 10, 1, 0, 0, 0, time.FixedZone("", 9*3600))

// feeder feeds a Fold of three days what happened some hours ago.
type feeder struct{ *Fold }

func ago(hours int) events.Instant { return events.At(now.Add(-time.Duration(hours) * time.Hour)) }

func (f feeder) entries(n, hours int, e activity.Entry) {
	for e.Time = ago(hours); n > 0; n-- {
		f.Entry(&e)
	}
}

func (f feeder) silences(n int, why string) {
	f.entries(n, 0, activity.Entry{Type: "retrieval.skip", Hook: prompt, Detail: why})
}

func (f feeder) hooks(n, hours int, hook string, millis float64) {
	f.entries(n, hours, activity.Entry{Type: "hook", Hook: hook, Millis: millis})
}

func (f feeder) capture(hours int, details *events.Capture, types ...events.Type) {
	for _, t := range types {
		f.Event(&events.Event{Envelope: events.Envelope{Type: t, Time: ago(hours)}, Body: events.Body{Capture: details}})
	}
}

func memory(seq byte, id string, status events.Status) *events.Memory {
	return &events.Memory{
		Key: events.Key{seq}, Record: &events.Record{ID: id, Status: status}, Entered: events.Revision{Ref: events.Ref{Seq: uint64(seq)}},
	}
}

func TestTheFiguresOfAReport(t *testing.T) {
	f := feeder{New(now, 3)}
	for millis := 100; millis > 0; millis-- {
		f.hooks(1, 0, prompt, float64(millis))
	}
	f.hooks(1, 2, "Stop", 7)
	f.hooks(1, 50, "Stop", 9000) // an hour before the first day
	f.entries(3, 2, activity.Entry{Type: "retrieval.inject", Hook: prompt, Memories: []activity.Scored{{Key: events.Key{2}}}})
	f.entries(1, 0, activity.Entry{Type: "retrieval.inject", Hook: "SessionStart", Memories: []activity.Scored{{Key: events.Key{1}}}})
	f.silences(9, "no_match")
	f.silences(5, "task_notification")
	f.entries(3, 0, activity.Entry{Type: "judge.evaluate", Numbers: map[string]float64{"usd": 0.1}})
	f.entries(4, 0, activity.Entry{Type: "triage.score", Numbers: map[string]float64{"decision": 0.3, "runbook": 0}})
	f.capture(2, &events.Capture{Stretch: &events.Stretch{Categories: []events.Category{"decision"}}}, events.CaptureRequested)
	f.capture(2, &events.Capture{USD: 0.01}, events.CaptureFailed, events.CaptureDrafted)
	f.capture(0, &events.Capture{USD: 0.01, Outcomes: map[string]int{"created": 2, "held": 1}}, events.CaptureCompleted)

	r := f.Report(Project{Memories: []*events.Memory{
		memory(5, "newer", events.StatusActive), memory(4, "older", events.StatusActive), memory(3, "gone", events.StatusRetired),
		memory(2, "often", events.StatusActive), memory(1, "briefed", events.StatusActive),
	}})

	assert.Equal(t, "2026-03-07T15:00:00.000Z", r.Since)
	assert.Equal(t, []Latency{{"Stop", 1, 7, 7, 7, 7}, {prompt, 100, 50, 95, 99, 100}}, r.Hooks)
	assert.Equal(t, Recall{
		Prompts: 12, Recalled: 3, Silent: 9, RecallRate: 0.25, SilenceRate: 0.75, Silences: map[string]int{"no_match": 9}, SpendUSD: 0.3,
		Most: []Memory{{ID: "often", Count: 3}, {ID: "briefed", Count: 1}}, Never: []Memory{{ID: "older"}, {ID: "newer"}}, NeverCount: 2,
	}, r.Recall)
	assert.Equal(t, Capture{
		Triaged: 4, Requested: 1, Completed: 1, Failed: 1, Outcomes: map[string]int{"created": 2, "held": 1}, SpendUSD: 0.02,
		Categories: []Trigger{{"decision", 4, 1}},
	}, r.Capture)
	assert.Equal(t, []Day{
		{Date: "2026-03-08"},
		{Date: "2026-03-09", Prompts: 3, Recalled: 3, Hooks: 1, HookP50: 7, HookP95: 7, CaptureFailures: 1, SpendUSD: 0.02},
		{Date: "2026-03-10", Prompts: 9, Silent: 9, Hooks: 100, HookP50: 50, HookP95: 95, Captures: 1},
	}, r.Days)
	assert.Empty(t, r.Findings)
}

func TestEachFindingBeginsAtItsThreshold(t *testing.T) {
	triage := activity.Entry{Type: "triage.score"}
	for name, c := range map[string]struct {
		at       int
		feed     func(f feeder, n int)
		code     string
		critical bool
	}{
		"capture fails once": {1, func(f feeder, n int) {
			f.capture(0, nil, events.CaptureFailed, events.CaptureFailed, events.CaptureFailed, events.CaptureCompleted)
			for range n {
				f.capture(0, nil, events.CaptureFailed)
			}
		}, "CAPTURE_FAILING", false},
		"capture keeps failing": {3, func(f feeder, n int) {
			for range n {
				f.capture(0, nil, events.CaptureRequested, events.CaptureFailed)
			}
		}, "CAPTURE_DEAD", true},
		"capture hears nothing": {20, func(f feeder, n int) {
			f.silences(10, "no_match")
			f.entries(1, 0, triage)
			f.silences(n, "no_match")
		}, "CAPTURE_DEAD", true},
		"answers come too late": {20, func(f feeder, n int) { f.silences(n, "too_late"); f.entries(1, 0, triage) }, "SKIP_RATE_HIGH", true},
		"prompts arrive empty":  {10, func(f feeder, n int) { f.silences(n, "empty_prompt") }, "ZERO_LENGTH_PROMPT", true},
		"nothing ever matches":  {50, func(f feeder, n int) { f.silences(n, "no_match"); f.entries(1, 0, triage) }, "MISSING_EVENT_TYPES", false},
		"a category never fires": {30, func(f feeder, n int) {
			f.entries(n, 0, activity.Entry{Type: "triage.score", Numbers: map[string]float64{"constraint": 0.1}})
		}, "CATEGORY_NEVER_TRIGGERS", false},
		"errors spike": {2, func(f feeder, n int) {
			f.entries(9, 0, activity.Entry{Type: "judge.evaluate"})
			f.entries(n, 0, activity.Entry{Type: "judge.error", Error: "no answer"})
		}, "ERROR_SPIKE", false},
		"a hook slows down": {31, func(f feeder, n int) {
			f.hooks(10, 30, prompt, 20)
			f.hooks(10, 0, prompt, float64(n))
			f.hooks(1, 0, prompt, 2000) // a cold start
		}, "PERF_DEGRADATION", false},
	} {
		t.Run(name, func(t *testing.T) {
			report := func(n int) Report {
				f := feeder{New(now, 3)}
				f.hooks(1, 0, "Stop", 1)
				c.feed(f, n)
				return f.Report(Project{Captures: true, Memories: []*events.Memory{memory(1, "one", events.StatusActive)}})
			}
			below, at := report(c.at-1), report(c.at)
			for _, finding := range below.Findings {
				assert.NotEqual(t, c.code, finding.Code)
			}
			assert.True(t, below.Healthy())
			require.Len(t, at.Findings, 1)
			assert.Equal(t, c.code, at.Findings[0].Code)
			assert.Equal(t, c.critical, !at.Healthy())
		})
	}
}

func TestCaptureThatIsOffIsNotDead(t *testing.T) {
	f := feeder{New(now, 3)}
	f.hooks(100, 0, prompt, 1)
	f.silences(100, "no_match")
	assert.Empty(t, f.Report(Project{}).Findings)
}
