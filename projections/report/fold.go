package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api/hookapi"
)

// listed is how many memories each of the report's lists names.
const listed = 10

// A Fold gathers a report. Feed it entries and events, oldest first, and then call Report.
type Fold struct {
	report   Report
	zone     *time.Location
	dayIndex map[string]int

	hooks    map[string][]float64 // durations in milliseconds
	dayHooks [][]float64
	recalls  map[events.Key]int
}

// New starts the report on the given number of days up to now, whose zone says where a day begins.
func New(now time.Time, days int) *Fold {
	year, month, day := now.Date()
	since := time.Date(year, month, day-days+1, 0, 0, 0, 0, now.Location())
	f := &Fold{
		report: Report{Since: events.At(since).String(), Until: events.At(now).String(), Capture: Capture{Outcomes: map[string]int{}, Categories: []Trigger{}}},
		zone:   now.Location(), dayIndex: map[string]int{}, hooks: map[string][]float64{}, dayHooks: make([][]float64, days), recalls: map[events.Key]int{},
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
func (f *Fold) Entry(e *activity.Entry) {
	i, ok := f.dayOf(e.Time)
	if !ok {
		return
	}
	day := &f.report.Days[i]
	f.report.Entries++
	if e.Error != "" {
		day.Errors++
	}
	switch e.Type {
	case "hook":
		f.hooks[e.Hook], f.dayHooks[i] = append(f.hooks[e.Hook], e.Millis), append(f.dayHooks[i], e.Millis)
	case "retrieval.inject":
		if e.Hook == hookapi.UserPromptSubmit {
			day.Recalled++
		}
		for _, m := range e.Memories {
			f.recalls[m.Key]++
		}
	case "retrieval.skip":
		if e.Hook == hookapi.UserPromptSubmit {
			day.Silent++
		}
	}
}

// Report finishes the fold. memories are all that the project has.
func (f *Fold) Report(memories []*events.Memory) Report {
	r := f.report
	r.Hooks, r.Findings = []Latency{}, []Finding{}
	for _, hook := range slices.Sorted(maps.Keys(f.hooks)) {
		r.Hooks = append(r.Hooks, latency(hook, f.hooks[hook]))
	}
	for i := range r.Days {
		day, hooks := &r.Days[i], latency("", f.dayHooks[i])
		day.Prompts, day.Hooks, day.HookP50, day.HookP95 = day.Recalled+day.Silent, hooks.Count, hooks.P50, hooks.P95
		r.Recall.Recalled += day.Recalled
		r.Recall.Silent += day.Silent
	}
	r.Recall.Prompts = r.Recall.Recalled + r.Recall.Silent
	r.Recall.RecallRate, r.Recall.SilenceRate = rate(r.Recall.Recalled, r.Recall.Prompts), rate(r.Recall.Silent, r.Recall.Prompts)
	f.rank(&r.Recall, memories)
	return r
}

func (f *Fold) rank(r *Recall, memories []*events.Memory) {
	r.Most, r.Never = []Memory{}, []Memory{}
	for _, m := range slices.SortedFunc(slices.Values(memories), func(a, b *events.Memory) int {
		return cmp.Or(f.recalls[b.Key]-f.recalls[a.Key], cmp.Compare(a.Entered.Seq, b.Entered.Seq))
	}) {
		named := Memory{ID: m.Record.ID, Category: m.Record.Category, Title: m.Record.Title, Count: f.recalls[m.Key]}
		switch {
		case named.Count > 0 && len(r.Most) < listed:
			r.Most = append(r.Most, named)
		case named.Count == 0 && m.Active():
			if r.NeverCount++; len(r.Never) < listed {
				r.Never = append(r.Never, named)
			}
		}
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

func round(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}
