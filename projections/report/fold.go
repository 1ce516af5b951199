package report

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/activity"
)

// A Fold gathers a report. Feed it entries and events, each oldest first, and then call Report.
type Fold struct {
	report   Report
	zone     *time.Location
	dayIndex map[string]int

	hooks    map[string][][]float64 // each hook's times in milliseconds, by day
	families map[string]int         // entries, by the first part of their type
	errors   map[string]int         // those of them that are errors
	recalls  map[events.Key]int
	scored   map[events.Category]int
	fired    map[events.Category]int
	unpriced map[events.ID]bool // the requests whose drafts were erased, and their cost with them

	failures  int // of capture, since it last completed
	untriaged int // prompts since capture last looked at a conversation
}

// A Project is what the report has to know of the present.
type Project struct {
	Memories []*events.Memory
	Captures bool // conversations are meant to be captured
	// LogSince is the time before which the activity log keeps nothing. It is zero if there is no such limit.
	LogSince events.Instant
}

// New starts the report on the given number of days up to now, whose zone says where a day begins.
func New(now time.Time, days int) *Fold {
	year, month, day := now.Date()
	since := time.Date(year, month, day-days+1, 0, 0, 0, 0, now.Location())
	f := &Fold{
		report: Report{
			Since: events.At(since).String(), Until: events.At(now).String(), Hooks: []Latency{},
			Recall:  Recall{Silences: map[string]int{}, Most: []Memory{}, Never: []Memory{}},
			Capture: Capture{Outcomes: map[string]int{}, Categories: []Trigger{}},
		},
		zone: now.Location(), dayIndex: map[string]int{},
		hooks: map[string][][]float64{}, families: map[string]int{}, errors: map[string]int{},
		recalls: map[events.Key]int{}, scored: map[events.Category]int{}, fired: map[events.Category]int{},
		unpriced: map[events.ID]bool{},
	}
	for i := range days {
		date := since.AddDate(0, 0, i).Format(time.DateOnly)
		f.report.Days, f.dayIndex[date] = append(f.report.Days, Day{Date: date}), i
	}
	return f
}

// dayOf returns the index of the day that holds t, if the report covers it.
func (f *Fold) dayOf(t events.Instant) (i int, ok bool) {
	i, ok = f.dayIndex[t.Time().In(f.zone).Format(time.DateOnly)]
	return i, ok
}

// Entry folds in an entry of the activity log.
//
// Deprecated: It names internal types. Run "daybook report --json" instead.
func (f *Fold) Entry(e *activity.Entry) {
	i, ok := f.dayOf(e.Time)
	if !ok {
		return
	}
	day := &f.report.Days[i]
	family, _, _ := strings.Cut(e.Type, ".")
	f.report.Entries++
	f.families[family]++
	if e.Error != "" {
		f.errors[family]++
		day.Errors++
	}
	switch family {
	case "hook":
		if f.hooks[e.Hook] == nil {
			f.hooks[e.Hook] = make([][]float64, len(f.report.Days))
		}
		f.hooks[e.Hook][i] = append(f.hooks[e.Hook][i], e.Millis)
	case "retrieval":
		f.retrieval(e, day)
	case "judge":
		f.report.Recall.SpendUSD += e.Numbers["usd"]
	case "triage":
		f.triage(e)
	}
}

// Report finishes the fold.
func (f *Fold) Report(p Project) Report {
	r := &f.report
	for _, hook := range slices.Sorted(maps.Keys(f.hooks)) {
		r.Hooks = append(r.Hooks, latency(hook, slices.Concat(f.hooks[hook]...)))
	}
	for i := range r.Days {
		var millis []float64
		for _, days := range f.hooks {
			millis = append(millis, days[i]...)
		}
		day, hooks := &r.Days[i], latency("", millis)
		day.Hooks, day.HookP50, day.HookP95, day.SpendUSD = hooks.Count, hooks.P50, hooks.P95, dollars(day.SpendUSD)
	}
	f.markExpired(p.LogSince)
	f.finishRecall(p.Memories)
	f.finishCapture()
	r.Findings = f.findings(r, p)
	return *r
}

// markExpired marks the days up to that of logSince, unless some of their entries are left.
func (f *Fold) markExpired(logSince events.Instant) {
	last, ok := f.dayOf(logSince)
	if !ok {
		return
	}
	f.report.LogSince = logSince.String()
	for i := range last + 1 {
		day := &f.report.Days[i]
		day.Expired = day.Hooks+day.Prompts+day.Errors == 0
	}
}

// latency takes percentiles by nearest rank, so each is a time that really occurred.
func latency(hook string, millis []float64) Latency {
	if len(millis) == 0 {
		return Latency{Hook: hook}
	}
	slices.Sort(millis)
	at := func(percent int) float64 { return round(millis[(len(millis)*percent+99)/100-1], 2) }
	return Latency{Hook: hook, Count: len(millis), P50: at(50), P95: at(95), P99: at(99), Max: at(100)}
}

func rate(part, whole int) float64 { return round(float64(part)/float64(max(whole, 1)), 3) }

func dollars(usd float64) float64 { return round(usd, 6) }

func round(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}
