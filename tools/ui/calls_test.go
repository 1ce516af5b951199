package ui_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/testing/sandbox"
	"daybook/projections/audit"
)

// addDecisions writes n files for the service to adopt, the first of them the least recently changed.
func addDecisions(s *sandbox.Sandbox, n int) {
	for i := range n {
		s.Write(fmt.Sprintf(".claude/memory/decisions/rule-%d.json", i), fmt.Sprintf(`{
			"category": "decision", "id": "rule-%d", "title": "Rule %[1]d", "tags": ["group-%d"],
			"created_at": "2026-01-01T00:00:00Z", "updated_at": "2026-02-01T%02d:%02d:00Z",
			"content": {"status": "accepted", "context": "c", "decision": "d", "rationale": ["r"]}}`, i, i%2, i/60, i%60))
	}
}

func update(t *testing.T, s *sandbox.Sandbox, id, patch string) {
	t.Helper()
	result := s.Try(patch, "daybook", "update", id, "-")
	require.Zero(t, result.Code, result.Stderr)
}

func ids(page api.Browsed) (ids []string) {
	for _, row := range page.Rows {
		ids = append(ids, row.ID)
	}
	return ids
}

func lastLine(t testing.TB, s *sandbox.Sandbox) (line audit.Line) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(s.Run("daybook", "audit", "--json")), "\n")
	require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &line))
	return line
}

func TestBrowse(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	addDecisions(s, 60)
	s.Run("daybook", "save", "-c", "runbook", "Restart the Zookeeper ensemble")
	s.Run("daybook", "retire", "rule-0")
	v := startViewer(t, s)
	browse := func(request string) api.Browsed { return call[api.Browsed](v, "browse", request) }

	first := browse(`{"among": {"status": "active", "category": "decision"}}`)
	assert.Equal(t, 59, first.Total)
	require.Len(t, first.Rows, 50)
	assert.Equal(t, []string{"rule-59", "rule-58"}, ids(first)[:2])
	assert.Equal(t, map[events.Status]map[events.Category]int{
		"active": {"decision": 59, "runbook": 1}, "retired": {"decision": 1}, "archived": {},
	}, first.Tally)

	assert.Equal(t, []string{"rule-2", "rule-1"}, ids(browse(`{"among": {"status": "active", "category": "decision"}, "offset": 57}`)))
	assert.Empty(t, browse(`{"offset": 1000}`).Rows)
	assert.Equal(t, []string{"rule-0"}, ids(browse(`{"among": {"status": "retired"}}`)))
	assert.Equal(t, 30, browse(`{"tag": "group-1"}`).Total)
	for _, query := range []string{"restarting", "ZOOK", " ensem "} {
		assert.Equal(t, []string{"restart-the-zookeeper-ensemble"}, ids(browse(`{"query": "`+query+`"}`)), query)
	}
	assert.Empty(t, browse(`{"query": "zookeeper", "among": {"category": "decision"}}`).Rows)
}

func TestTimelinePagesBackWithoutGapsOrRepeats(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "runbook", "Restart the worker")
	addDecisions(s, 230)
	head := sandbox.JSON[api.WaitResult](s, "wait").Seq
	v := startViewer(t, s)

	walk := func(filter string, after uint64) (seqs []uint64) {
		for before := uint64(0); ; {
			page := call[api.TimelinePage](v, "timeline", fmt.Sprintf(`{"filter": %s, "after": %d, "before": %d}`, filter, after, before))
			assert.LessOrEqual(t, len(page.Lines), 100)
			for _, line := range page.Lines {
				seqs = append(seqs, line.Seq)
			}
			if before = page.Next; before == 0 {
				return seqs
			}
		}
	}
	var all []uint64
	for seq := head; seq > 0; seq-- {
		all = append(all, seq)
	}
	assert.Equal(t, all, walk(`{}`, 0))
	assert.Equal(t, all[:100], walk(`{}`, head-100))
	assert.Empty(t, walk(`{}`, head))
	assert.Equal(t, all[:230], walk(`{"actor": "file"}`, 0))
	assert.Equal(t, []uint64{2, 1}, walk(`{"actor": "tester"}`, 0))
	assert.Equal(t, []uint64{1}, walk(`{"types": ["memory.proposed"]}`, 0))
}

func TestRevisionsAndEntries(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Take 1")
	for n := 2; n <= 22; n++ {
		update(t, s, "take-1", fmt.Sprintf(`{"title": "Take %d"}`, n))
	}
	v := startViewer(t, s)

	latest := call[api.RevisionLog](v, "revisions", `{"id": "take-1"}`)
	earliest := call[api.RevisionLog](v, "revisions", fmt.Sprintf(`{"id": "take-1", "before": %d}`, latest.Next))
	assert.Zero(t, earliest.Next)
	all := slices.Concat(latest.Revisions, earliest.Revisions)
	require.Len(t, all, 22)
	for i, r := range all[:21] {
		assert.Equal(t, 22-i, r.Number)
		assert.Equal(t, []string{fmt.Sprint("Take ", 21-i), fmt.Sprint("Take ", 22-i)}, []string{r.Previous.Title, r.Record.Title})
	}
	assert.Nil(t, all[21].Previous)

	proposal, answer := call[api.EntryDetail](v, "entry", `{"seq": 1}`), call[api.EntryDetail](v, "entry", `{"seq": 2}`)
	assert.Equal(t, []audit.Line{answer.Line}, proposal.Effects)
	assert.Equal(t, []audit.Line{proposal.Line}, answer.Causes)
	assert.Contains(t, v.refusal("entry", `{"seq": 99}`), "there is no event 99")
	assert.Contains(t, v.refusal("revisions", `{"id": "../x"}`), "invalid id")
}

func TestActionsAreTheUsers(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Use PostgreSQL")
	v := startViewer(t, s)

	for i, wanted := range []events.Type{events.MemoryRetired, events.MemoryRestored, events.MemoryArchived, events.MemoryUnarchived} {
		call[api.Written](v, "move", fmt.Sprintf(`{"type": %q, "id": "use-postgresql", "revision": %d, "reason": "why not",
			"caller": {"actor": {"kind": "user", "name": "someone else"}}}`, wanted, i+1))
		line := lastLine(t, s)
		assert.Equal(t, []string{string(wanted), "user:tester", "why not"}, []string{string(line.Type), line.Actor.String(), line.Reason})
	}
	assert.Contains(t, v.refusal("move", `{"type": "memory.retired", "id": "use-postgresql", "revision": 1}`), "revision is 5, not 1")
	assert.Equal(t, http.StatusRequestEntityTooLarge, v.send(v.request("create", `{"record": "`+strings.Repeat("x", 2*events.MaxRecordBytes)+`"}`)).status)
	assert.NotEqual(t, http.StatusOK, v.send(v.request("save", `{}`)).status, "other operations are out of reach")
}

func TestAViewerThatAnAgentStartedOnlyReads(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Use PostgreSQL")
	v := startViewer(t, s, "CLAUDECODE=1")

	assert.Equal(t, 1, call[api.Browsed](v, "browse", `{}`).Total)
	for _, name := range []string{"create", "edit", "move", "supersede", "confirm", "keep", "undo", "settle"} {
		assert.Contains(t, v.refusal(name, `{"type": "memory.retired", "id": "use-postgresql", "seq": 2}`), "an agent started this viewer", name)
	}
	assert.Equal(t, events.MemoryCreated, lastLine(t, s).Type)
}

func TestThePast(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Poll the carriers")
	s.SetClock(sandbox.Epoch.AddDate(0, 0, 3))
	update(t, s, "poll-the-carriers", `{"title": "Take pushes", "content": {"decision": "Take pushes"}}`)
	s.Run("daybook", "save", "-c", "decision", "Use PostgreSQL")
	v := startViewer(t, s)

	for _, at := range []string{"2", " 2 ", "2d", "2026-12-26"} {
		page := call[api.Browsed](v, "browse", `{"query": "polling", "at": "`+at+`"}`)
		require.Len(t, page.Rows, 1, at)
		assert.Equal(t, []any{"Poll the carriers", uint64(2), 1}, []any{page.Rows[0].Title, page.Seq, page.Tally["active"]["decision"]}, at)
		assert.Equal(t, 1, call[api.Shown](v, "show", `{"id": "poll-the-carriers", "at": "`+at+`"}`).Revision, at)
	}
	assert.Equal(t, "Take pushes", call[api.Browsed](v, "browse", `{"at": "3"}`).Rows[0].Title)
	assert.Empty(t, call[api.Browsed](v, "browse", `{"at": "0"}`).Rows)
	assert.Empty(t, call[api.Browsed](v, "browse", `{"query": "polling"}`).Rows)
	assert.Contains(t, v.refusal("browse", `{"at": "soon"}`), "should be a sequence number")
	assert.Contains(t, v.refusal("show", `{"id": "use-postgresql", "at": "2"}`), "did not exist yet")
}

func TestWhatIsErasedIsNotShown(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "save", "-c", "decision", "Hide the zebra")
	s.Run("daybook", "save", "-c", "decision", "Use PostgreSQL")
	v := startViewer(t, s)
	require.Equal(t, 2, call[api.Browsed](v, "browse", `{"at": "4"}`).Total)

	s.Run("daybook", "erase", "hide-the-zebra", "--yes")
	assert.Equal(t, []string{"use-postgresql"}, ids(call[api.Browsed](v, "browse", `{"at": "4"}`)))
	assert.True(t, call[api.EntryDetail](v, "entry", `{"seq": 2}`).Erased)
	timeline := call[api.TimelinePage](v, "timeline", `{}`)
	assert.Len(t, timeline.Lines, 5)
	assert.NotContains(t, fmt.Sprint(timeline.Lines), "zebra")
}

func TestBadAddressesGetPlainWords(t *testing.T) {
	t.Parallel()
	v := startViewer(t, sandbox.New(t))
	for _, path := range []string{"nothing", "core/", "core/nothing.js"} {
		assert.Contains(t, v.get(v.url.Path+path).body, "no such page", path)
	}
	assert.Equal(t, "Something in this address is not what the page expects.\n", v.send(v.request("entry", `{"seq": -1}`)).body)
}
