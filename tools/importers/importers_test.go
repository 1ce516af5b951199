package importers

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
	"daybook/tools/importers/internal/adr"
	"daybook/tools/importers/internal/automemory"
	"daybook/tools/importers/internal/source"
)

func line(id, decision string) string {
	return fmt.Sprintf(`{"category":"decision","id":%q,"title":%[1]q,"created_at":"2026-01-01T00:00:00Z",`+
		`"content":{"status":"accepted","context":"c","decision":%q,"rationale":["r"]}}`+"\n", id, decision)
}

// offered imports a source, and returns the batches that the service would get.
func offered(t *testing.T, path, stdin string) (report api.ImportReport, batches [][]api.Portable, err error) {
	t.Helper()
	report, err = Import(t.Context(), path, Options{
		Stdin: strings.NewReader(stdin), Progress: func(int, int) {},
		Offer: func(items []api.Portable, _ bool) (results []api.Imported, _ error) {
			for _, item := range items {
				results = append(results, api.Imported{Status: api.StatusCreated, ID: item.Record.ID})
			}
			batches = append(batches, items)
			return results, nil
		},
	})
	return report, batches, err
}

func TestABadLineCostsNoOther(t *testing.T) {
	report, _, err := offered(t, "-", "\uFEFF"+line("a", "A")+"\r\n"+`{"category":`+"\n"+line("a", "again")+
		`{"category":"idea"}`+"\n"+line("big", strings.Repeat("x", 400<<10))+line("b", "B"))
	require.NoError(t, err)
	var got []string
	for _, item := range report.Items {
		got = append(got, item.Item+": "+item.ID+item.Reason)
	}
	assert.Equal(t, []string{
		"line 1: a",
		"line 3: invalid JSON at byte 12: unexpected end of JSON input",
		"line 4: it is the same memory as line 1",
		`line 5: category: should be one of decision, constraint, preference, runbook, tech_debt, session_summary, not "idea"`,
		"line 6: the record is larger than the limit of 256 KiB",
		"line 7: b",
	}, got)
}

func TestEveryBatchFitsARequest(t *testing.T) {
	var lines strings.Builder
	for i := range 12 {
		lines.WriteString(line(fmt.Sprint("large-", i), strings.Repeat("x", 250<<10)))
	}
	for i := range 2 * batchItems {
		lines.WriteString(line(fmt.Sprint("small-", i), "x"))
	}
	report, batches, err := offered(t, "-", lines.String())
	require.NoError(t, err)
	assert.Equal(t, 12+2*batchItems, report.Created)
	for _, batch := range batches {
		request, err := pack.Marshal(api.ImportRequest{Items: batch})
		require.NoError(t, err)
		assert.Less(t, len(request), rpc.MaxPayload)
		assert.LessOrEqual(t, len(batch), batchItems)
	}
}

func TestProgressIsToldBeforeEachBatch(t *testing.T) {
	var lines strings.Builder
	for i := range batchItems {
		lines.WriteString(line(fmt.Sprint("fact-", i), "x"))
	}
	lines.WriteString("not JSON\n" + line("last", "x"))
	var steps []string
	_, err := Import(t.Context(), "-", Options{
		Stdin:    strings.NewReader(lines.String()),
		Progress: func(done, total int) { steps = append(steps, fmt.Sprintf("%d of %d", done, total)) },
		Offer: func(items []api.Portable, _ bool) ([]api.Imported, error) {
			steps = append(steps, fmt.Sprint("offer ", len(items)))
			return make([]api.Imported, len(items)), nil
		},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{
		fmt.Sprintf("0 of %d", batchItems+2), fmt.Sprint("offer ", batchItems),
		fmt.Sprintf("%d of %d", batchItems, batchItems+2), "offer 1",
	}, steps)
}

func TestNotesSurviveAnExport(t *testing.T) {
	r, err := events.FromSentence(events.CategorySessionSummary, "Ship <it> & go\nhome")
	require.NoError(t, err)
	r.ID, r.CreatedAt, r.UpdatedAt = "ship", "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"
	notes := events.Notes{Cues: []string{"release"}, Session: "s1"}
	var out bytes.Buffer
	require.NoError(t, Export(&out, []api.Portable{{Record: r, Notes: notes}}, false))
	_, batches, err := offered(t, "-", out.String())
	require.NoError(t, err)
	notes.Source = "session_summary/ship@2026-01-01T00:00:00Z"
	assert.Equal(t, [][]api.Portable{{{Record: r, Notes: notes}}}, batches)
}

func TestASourcePastALimitIsRefusedWhole(t *testing.T) {
	_, batches, err := offered(t, "-", strings.Repeat("{}\n", source.MaxItems+1))
	require.ErrorIs(t, err, source.ErrTooMany)
	assert.Empty(t, batches)

	path := filepath.Join(t.TempDir(), "huge.jsonl")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, source.MaxBytes+1))
	_, _, err = offered(t, path, "")
	require.ErrorIs(t, err, source.ErrTooLarge)
}

// Any file is either skipped with a cause, or gives a record that the schema accepts.
func FuzzMarkdownReaders(f *testing.F) {
	for _, text := range []string{
		"# 1. Queue\n\nDate: 2024-03-05\n\n## Status\n\nAccepted\n\n## Decision\n\n- a\n\t- b\n\n## Consequences\n### Good\n1) c",
		"---\nstatus: draft\ntags: [a, [b]]\n---\nT\n=\n## Considered Options\n* a\n* b\n## Decision Outcome\nChosen option: a, because b\n## Options\n### b\n#### c\nd",
		"---\nname: n\nmetadata: &m\n  type: feedback\nother: *m\n---\nx\n**Why:** y\n**How:** z",
		"- [a](a.md)\n- [b](<b c.md>)\n# h\n[r]: /u\ntext\n<!-- c -->d\n***\n> - q\n# h\n    code",
		"\xff\xfe#\x00 \x00a\x00", "-\n\n-\t\n",
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files := []source.File{{Name: "a.md", Data: data}, {Name: automemory.Index, Data: data}}
		items, err := automemory.Read(t.Context(), files, "/memory", "/shop")
		require.NoError(t, err)
		files = append(files, source.File{Name: "ADR-1.rst", Data: data}, source.File{Name: "ADR-2.adoc", Data: data})
		records, err := adr.ReadAll(t.Context(), files, "/adr", "/shop")
		require.NoError(t, err)
		for _, item := range append(items, records...) {
			if item.Skipped == nil {
				assert.NotEmpty(t, item.Notes.Source)
				assert.NoError(t, new(events.Record).UnmarshalJSON(item.Record.JSON()))
			}
		}
	})
}
