package merge

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

const runbook = `{"title": "Restart the queue", "created_at": "2026-03-01T09:00:00Z", "updated_at": "2026-03-01T09:00:00Z",
	"tags": ["queue"], "related_files": ["a.go"], "changes": [{"date": "2026-03-01T09:00:00Z", "summary": "Created"}],
	"content": {"trigger": "It is stuck", "steps": ["Stop it", "Start it"], "verification": "It drains"}}`

func parse(t *testing.T, file []byte) *events.Record {
	t.Helper()
	r, err := events.ParseView(file, events.CategoryRunbook, "restart")
	require.NoError(t, err)
	return r
}

func at(minute int) events.Command {
	return events.Command{Now: events.Instant(1772355600000 + minute*60000), Reason: fmt.Sprint("minute ", minute)}
}

// updated returns a file as "daybook update" leaves it, some minutes after the memory was created.
func updated(t *testing.T, file []byte, minute int, patch string) []byte {
	t.Helper()
	r := parse(t, file)
	wanted, err := r.Patched([]byte(patch))
	require.NoError(t, err)
	e, err := at(minute).Update(&events.Memory{Record: r}, wanted, func(string) bool { return true })
	require.NoError(t, err)
	return e.Body.Record.JSON()
}

func moved(t *testing.T, file []byte, minute int, move events.Type) []byte {
	t.Helper()
	e, err := at(minute).Move(&events.Memory{Record: parse(t, file)}, move)
	require.NoError(t, err)
	return e.Body.Record.JSON()
}

func merge(base, ours, theirs []byte) (Versions[[]byte], []string, error) {
	return Records(Versions[[]byte]{base, ours, theirs}, events.CategoryRunbook, "restart")
}

func clean(t *testing.T, base, ours, theirs []byte) *events.Record {
	t.Helper()
	merged, conflicts, err := merge(base, ours, theirs)
	require.NoError(t, err)
	require.Empty(t, conflicts)
	return parse(t, merged.Ours)
}

func TestUpdatesOfDifferentFieldsMergeAsIfMadeInTurn(t *testing.T) {
	base := []byte(runbook)
	patches := []string{
		`{"title": "Drain the queue"}`, `{"confidence": 0.5}`, `{"tags": ["ops"]}`, `{"related_files": ["b.go"]}`,
		`{"content": {"steps": ["Wait"]}}`, `{"content": {"trigger": "It is full"}}`, `{"content": {"root_cause": "A <leak>"}}`,
	}
	for i, first := range patches {
		for j, second := range patches {
			if i == j {
				continue
			}
			ann, bob := updated(t, base, 1, first), updated(t, base, 2, second)
			want := string(updated(t, ann, 2, second))
			assert.Equal(t, want, string(clean(t, base, ann, bob).JSON()))
			onWindows := append([]byte("\uFEFF"), bytes.ReplaceAll(ann, []byte("\n"), []byte("\r\n"))...)
			assert.Equal(t, want, string(clean(t, base, bob, onWindows).JSON()))
		}
	}
}

func TestTagsAndFilesMergeAsSets(t *testing.T) {
	base := []byte(runbook)
	r := clean(t, base, updated(t, base, 1, `{"tags": ["ops"], "related_files": ["b.go"]}`),
		updated(t, base, 2, `{"tags": ["nats"], "related_files": ["a.go", "c.go"]}`))
	assert.Equal(t, []string{"nats", "ops", "queue"}, r.Tags)
	assert.Equal(t, []string{"b.go", "c.go"}, r.RelatedFiles)

	_, _, err := merge(base, updated(t, base, 1, `{"tags": ["a", "b", "c", "d", "e", "f"]}`), updated(t, base, 2, `{"tags": ["g", "h", "i", "j", "k", "l"]}`))
	assert.ErrorContains(t, err, "tags: should be at most 12")
}

func TestChangesOfStatus(t *testing.T) {
	base := []byte(runbook)
	retired := moved(t, base, 1, events.MemoryRetired)
	r := clean(t, base, retired, updated(t, base, 2, `{"title": "Drain"}`))
	assert.Equal(t, []string{"retired", "minute 1", "Drain"}, []string{string(r.Status), r.RetiredReason, r.Title})
	assert.Equal(t, "minute 2", clean(t, base, retired, moved(t, base, 2, events.MemoryRetired)).RetiredReason)

	_, conflicts, err := merge(base, retired, moved(t, base, 2, events.MemoryArchived))
	require.NoError(t, err)
	assert.Equal(t, []string{"record_status"}, conflicts)
}

func TestAnUpdateThatBothSidesHaveCountsOnce(t *testing.T) {
	base := []byte(runbook)
	picked := updated(t, base, 1, `{"title": "Drain"}`)
	further := updated(t, picked, 2, `{"confidence": 0.5}`)
	assert.Equal(t, string(further), string(clean(t, base, picked, further).JSON()))
}

func TestAFullHistoryKeepsItsLatestLines(t *testing.T) {
	base := []byte(runbook)
	for minute := range 30 {
		base = updated(t, base, minute+1, fmt.Sprintf(`{"title": "Take %d"}`, minute))
	}
	ann := updated(t, base, 40, `{"title": "Drain"}`)
	const patch = `{"confidence": 0.5}`
	assert.Equal(t, string(updated(t, ann, 41, patch)), string(clean(t, base, ann, updated(t, base, 41, patch)).JSON()))
}

func TestOnlyTheFieldInConflictStillDiffers(t *testing.T) {
	base := []byte(runbook)
	merged, conflicts, err := merge(base, updated(t, base, 1, `{"title": "Drain", "content": {"trigger": "Ours"}}`),
		updated(t, base, 2, `{"confidence": 0.5, "content": {"trigger": "Theirs"}}`))
	require.NoError(t, err)
	assert.Equal(t, []string{"content.trigger"}, conflicts)
	with := func(trigger string) string {
		return string(bytes.Replace(merged.Base, []byte(`"trigger": "It is stuck"`), []byte(`"trigger": "`+trigger+`"`), 1))
	}
	assert.Equal(t, with("Ours"), string(merged.Ours))
	assert.Equal(t, with("Theirs"), string(merged.Theirs))
}
