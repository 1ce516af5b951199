package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/projections/report"
)

type reportCmd struct {
	Days int `default:"7" help:"Cover so many days, today among them."`
}

func (reportCmd) Help() string {
	return "It fails if a finding is critical.\n\n" + examples(`report`, `report --days 14 --json`)
}

func (c *reportCmd) Run(a *app) error {
	if c.Days < 1 {
		return errors.New("--days should be at least 1")
	}
	_, offset := clock.Now().Zone()
	r, err := call(a, api.Health, api.HealthRequest{Days: c.Days, Offset: offset})
	if err != nil {
		return err
	}
	if err := emit(a, r, func() { printReport(&r) }); err != nil || r.Healthy() {
		return err
	}
	return errors.New("critical: " + r.Findings[0].Message)
}

func printReport(r *report.Report) {
	say(fmt.Sprintf("%s to %s, from %s of the activity log", r.Days[0].Date, r.Days[len(r.Days)-1].Date, plain.Count(r.Entries, "entry", "entries")))
	if r.LogSince != "" {
		say("The log keeps nothing from before " + localTime(r.LogSince) + " (logging.retention_days), so earlier prompts and hooks are not counted.")
	}
	for _, section := range []func(*terminal.Table, *report.Report){findingRows, hookRows, recallRows, captureRows} {
		say("")
		t := terminal.NewTable(os.Stdout)
		section(t, r)
		_ = t.Flush()
	}
}

func findingRows(t *terminal.Table, r *report.Report) {
	if len(r.Findings) == 0 {
		t.Row("Nothing looks wrong.")
	}
	for _, f := range r.Findings {
		t.Row(strings.ToUpper(string(f.Severity)), fmt.Sprintf("%s (%s)", f.Message, f.Code))
		t.Row("", f.Advice)
	}
}

func hookRows(t *terminal.Table, r *report.Report) {
	if len(r.Hooks) == 0 {
		t.Row("No hook has run.")
		return
	}
	t.Row("HOOK", "CALLS", "P50", "P95", "P99", "MAX")
	for _, h := range r.Hooks {
		t.Row(h.Hook, strconv.Itoa(h.Count), millis(h.P50), millis(h.P95), millis(h.P99), millis(h.Max))
	}
}

func recallRows(t *terminal.Table, r *report.Report) {
	recall := &r.Recall
	t.Row("prompts", strconv.Itoa(recall.Prompts))
	if recall.Prompts > 0 {
		t.Row("recalled", fmt.Sprintf("%d (%.0f%%)", recall.Recalled, 100*recall.RecallRate))
		t.Row("silent", fmt.Sprintf("%d (%.0f%%): %s", recall.Silent, 100*recall.SilenceRate, cmp.Or(breakdown(recall.Silences), "none")))
	}
	label := "most recalled"
	for _, m := range recall.Most {
		t.Row(label, fmt.Sprintf("%d× %s/%s", m.Count, m.Category, m.ID))
		label = ""
	}
	if recall.NeverCount > 0 {
		t.Row("never recalled", plain.Count(recall.NeverCount, "active memory", "active memories")+", the oldest first")
	}
	for _, m := range recall.Never {
		t.Row("", fmt.Sprintf("%s/%s", m.Category, m.ID))
	}
}

func captureRows(t *terminal.Table, r *report.Report) {
	c := &r.Capture
	t.Row("captures", fmt.Sprintf("%d triaged, %d requested, %d completed, %d failed", c.Triaged, c.Requested, c.Completed, c.Failed))
	t.Row("drafts", cmp.Or(breakdown(c.Outcomes), "none"))
	t.Row("spend", fmt.Sprintf("$%.4f on capture, $%.4f on the recall judge", c.SpendUSD, r.Recall.SpendUSD))
}

// breakdown lists some counts, the largest first.
func breakdown(counts map[string]int) string {
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[name], strings.ReplaceAll(name, "_", " ")))
	}
	return strings.Join(parts, ", ")
}
