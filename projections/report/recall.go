package report

import (
	"cmp"
	"slices"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/host"
)

// listed is how many memories each of the report's lists names.
const listed = 10

// retrieval counts a memory wherever it was given, but takes the rates from people's prompts alone.
func (f *Fold) retrieval(e *activity.Entry, day *Day) {
	for _, m := range e.Memories {
		f.recalls[m.Key]++
	}
	if host.Kind(e.Hook) != host.Prompt || e.Detail == "task_notification" {
		return
	}
	r := &f.report.Recall
	switch e.Type {
	case "retrieval.inject":
		r.Recalled++
		day.Recalled++
	case "retrieval.skip":
		r.Silent++
		day.Silent++
		r.Silences[e.Detail]++
	default:
		return
	}
	r.Prompts++
	day.Prompts++
	f.untriaged++
}

func (f *Fold) finishRecall(memories []*events.Memory) {
	r := &f.report.Recall
	r.RecallRate, r.SilenceRate, r.SpendUSD = rate(r.Recalled, r.Prompts), rate(r.Silent, r.Prompts), dollars(r.SpendUSD)
	for _, m := range slices.SortedFunc(slices.Values(memories), func(a, b *events.Memory) int {
		return cmp.Or(f.recalls[b.Key]-f.recalls[a.Key], cmp.Compare(a.Entered.Seq, b.Entered.Seq))
	}) {
		named := Memory{ID: m.Record.ID, Category: m.Record.Category, Title: m.Record.Title, Count: f.recalls[m.Key]}
		switch {
		case named.Count > 0 && len(r.Most) < listed:
			r.Most = append(r.Most, named)
		case named.Count == 0 && m.Active():
			r.NeverCount++
			if len(r.Never) < listed {
				r.Never = append(r.Never, named)
			}
		}
	}
}
