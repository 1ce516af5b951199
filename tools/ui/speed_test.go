//go:build browser

package ui_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/testing/sandbox"
)

// fill writes a journal in which the sample store's records are repeated to make so many memories,
// and then retitled in turn. Each word is thus in hundreds of them, which is hard on search.
func fill(b *testing.B, s *sandbox.Sandbox, memories, entries int) {
	samples := sandbox.New(b)
	samples.AddSampleStore()
	records := slices.DeleteFunc(sandbox.JSON[[]*events.Record](samples, "list"), func(r *events.Record) bool {
		return r.Category == events.CategorySessionSummary // their window would retire them
	})
	j := openJournal(b, s)
	defer j.Close()

	cmd := events.Command{Actor: events.Actor{Kind: events.ActorUser, Name: "tester"}, Now: events.At(sandbox.Epoch)}
	all := make([]*events.Memory, memories)
	for range entries / memories {
		batch := make([]events.Event, memories)
		for i, m := range all {
			if m == nil {
				batch[i] = cmd.Create(records[i%len(records)], fmt.Sprint("memory-", i), events.Notes{})
				continue
			}
			wanted := *m.Record
			wanted.Title = fmt.Sprint("Memory ", i, ", take ", m.Revision())
			e, err := cmd.Update(m, &wanted, nil)
			require.NoError(b, err)
			batch[i] = e
		}
		require.NoError(b, j.Append(b.Context(), batch))
		for i := range all {
			all[i] = events.Apply(all[i], &batch[i])
		}
	}
}

// BenchmarkPages times each page from the change of address until the browser has painted it.
func BenchmarkPages(b *testing.B) {
	s := sandbox.New(b)
	fill(b, s, 10_000, 100_000)
	s.Run("daybook", "wait")
	tab := openTab(startViewer(b, s))

	n := 0 // makes each address a new one
	for _, page := range []struct{ name, address, done string }{
		{"memories", "memories?n=", ".memory"},
		{"last page", "memories?from=9950&n=", ".memory"},
		{"search", "memories?q=carrier+tracking+webhooks&n=", ".memory"},
		{"memory", "memory/memory-5000?n=", ".history"},
		{"journal", "journal?n=", ".timeline .row"},
		{"journal without a match", "journal?actor=nobody&n=", ".empty"},
		{"entry", "entry/50000?n=", ".record"},
		{"a new point in the past", "memories?at=", ".memory"},
		{"agents", "agents?n=", ".empty"},
		{"report", "report?n=", ".empty, .record"},
	} {
		b.Run(page.name, func(b *testing.B) {
			for b.Loop() {
				n++
				tab.visit(fmt.Sprint("#/", page.address, 50_000+n))
				tab.finds(page.done + ":not(.failed)")
				evaluate[bool](tab, `new Promise((painted) => requestAnimationFrame(() => setTimeout(painted, 0, true)))`)
			}
		})
	}
}
