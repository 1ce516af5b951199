package events

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMove(t *testing.T) {
	const same, restore, unarchive = "nothing to change", `"daybook restore use-postgresql"`, `"daybook unarchive use-postgresql"`
	retired, archived := []Type{MemoryRetired}, []Type{MemoryArchived}
	for _, c := range []struct {
		given   []Type
		when    Type
		then    Status
		refusal string
	}{
		{nil, MemoryRetired, StatusRetired, ""},
		{nil, MemoryArchived, StatusArchived, ""},
		{nil, MemoryRestored, "", same},
		{nil, MemoryUnarchived, "", "it is active, not archived"},
		{nil, MemoryUpdated, "", "not a change of status"},
		{retired, MemoryRetired, "", same},
		{retired, MemoryArchived, "", restore},
		{retired, MemoryUnarchived, "", restore},
		{retired, MemoryRestored, StatusActive, ""},
		{archived, MemoryRetired, "", unarchive},
		{archived, MemoryArchived, "", same},
		{archived, MemoryRestored, "", unarchive},
		{archived, MemoryUnarchived, StatusActive, ""},
		{[]Type{MemoryRetired, MemoryCleaned}, MemoryRestored, StatusActive, ""},
	} {
		t.Run(fmt.Sprint(c.given, c.when), func(t *testing.T) {
			h := newHistory(t, c.given...)
			e, err := h.next().Move(h.Memory, c.when)
			if c.refusal != "" {
				require.ErrorContains(t, err, c.refusal)
				return
			}
			require.NoError(t, err)
			r := e.Body.Record
			assert.Equal(t, c.then, r.Status)
			assert.Equal(t, c.then == StatusRetired, r.RetiredAt != "" || r.RetiredReason != "")
			assert.Equal(t, c.then == StatusArchived, r.ArchivedAt != "" || r.ArchivedReason != "")
			assert.Equal(t, "record_status", r.Changes[len(r.Changes)-1].Field)
			assert.Zero(t, r.TimesUpdated)
			assert.Equal(t, h.Head.ID, e.Parent)
			assert.Equal(t, h.Notes, e.Body.Notes)
		})
	}
}

func TestLongReasonKeepsTheRecordValid(t *testing.T) {
	h := newHistory(t)
	cmd := h.next()
	cmd.Reason = strings.Repeat("é", 1000)
	h.commit(cmd.Move(h.Memory, MemoryRetired))
	assert.Len(t, []rune(h.Record.RetiredReason), maxSummary)
	assert.Len(t, []rune(h.Record.Changes[1].Summary), maxSummary)
	assert.Equal(t, cmd.Reason, h.events[1].Body.Reason, "the journal has all of it")
}

func TestUpdateKeepsIdentityAndLogsEachChange(t *testing.T) {
	h := newHistory(t)
	h.commit(h.update(`{"id": "other", "created_at": "2020-01-01", "record_status": "retired", "changes": [],
		"title": "Something else", "tags": ["SQL"], "related_files": ["old.sql"], "content": {"rationale": ["Speed"]}}`))
	r := h.Record
	assert.Equal(t, []string{"use-postgresql", "2026-03-01T12:00:00Z", "2026-03-01T13:00:00Z"}, []string{r.ID, r.CreatedAt, r.UpdatedAt})
	assert.Equal(t, StatusActive, r.Status)
	assert.Equal(t, 1, r.TimesUpdated)
	assert.Equal(t, []string{"sql", "storage"}, r.Tags)
	assert.Equal(t, []string{"schema.sql", "old.sql"}, r.RelatedFiles)
	var fields []string
	for _, change := range r.Changes {
		fields = append(fields, change.Field)
	}
	assert.Equal(t, []string{"", "title", "tags", "related_files", "content.rationale"}, fields)
	assert.JSONEq(t, `["Transactions"]`, string(r.Changes[4].OldValue))
	assert.Equal(t, "Use PostgreSQL", h.events[0].Body.Record.Title, "an earlier revision never changes")

	h.commit(h.update(`{"related_files": null}`))
	assert.Equal(t, []string{"schema.sql"}, h.Record.RelatedFiles)
}

func TestUpdateRefusals(t *testing.T) {
	for patch, refusal := range map[string]string{
		`{}`:                             "nothing to change",
		`{"tags": []}`:                   "nothing to change",
		`{"title": " "}`:                 "title: should not be empty",
		`{"category": "runbook"}`:        "category: cannot change",
		`{"content": {"context": null}}`: "content.context: should be a string, not null",
		`{"content": {"context": "` + strings.Repeat("x", MaxRecordBytes-100) + `"}}`: "limit of 256 KiB",
	} {
		_, err := newHistory(t).update(patch)
		require.ErrorContains(t, err, refusal)
	}
	_, err := newHistory(t, MemoryRetired, MemoryCleaned).update(`{"title": "New"}`)
	require.ErrorContains(t, err, "daybook restore")
	require.ErrorIs(t, newHistory(t).Expect(2), ErrConflict)
}

func TestThirteenthTagIsNeverDroppedSilently(t *testing.T) {
	tags := func(letters string) string { return fmt.Sprintf(`{"tags": %s}`, rawJSON(strings.Split(letters, ""))) }
	h := newHistory(t)
	h.commit(h.update(tags("abcdefghijk")))
	_, err := h.update(tags("z"))
	require.EqualError(t, err, "tags: would be 13, and the limit is 12; list the 12 to keep")
	h.commit(h.update(tags("abcdefghijkz")))
	assert.Equal(t, "abcdefghijkz", strings.Join(h.Record.Tags, ""))
}

func TestRecordKeepsItsLatestChanges(t *testing.T) {
	h := newHistory(t)
	for n := range 60 {
		h.commit(h.update(fmt.Sprintf(`{"title": "Title %d"}`, n)))
	}
	require.Len(t, h.Record.Changes, maxChanges)
	assert.JSONEq(t, `"Title 59"`, string(h.Record.Changes[maxChanges-1].NewValue))
	assert.Equal(t, 61, h.Revision())
}

func TestOverlaidIgnoresWhatIsUnstated(t *testing.T) {
	newer, err := FromSentence(CategoryDecision, "Use PostgreSQL 17")
	require.NoError(t, err)
	want := &Decision{Status: "accepted", Context: "Orders span tables", Decision: "Use PostgreSQL 17", Rationale: []string{"Transactions"}}
	assert.Equal(t, want, newHistory(t).Record.Overlaid(newer).Content)
}

func TestApplyGivesOneStateInAnyOrder(t *testing.T) {
	h := newHistory(t, MemoryRetired, MemoryRestored, MemoryArchived)
	var m *Memory
	for _, e := range slices.Backward(h.events) {
		m = Apply(m, &e)
	}
	slices.Reverse(m.Revisions)
	assert.Equal(t, h.Memory, m)
	assert.Equal(t, h.events[2].Time, m.Since(), "a restore starts its time in the window anew")
}

func TestAdopt(t *testing.T) {
	for name, c := range map[string]struct {
		given []Type
		edit  func(*Record)
		then  Type
		err   error
	}{
		"an edit":               {nil, func(r *Record) { r.Title = "New" }, MemoryUpdated, nil},
		"an edit without times": {nil, func(r *Record) { r.Title, r.CreatedAt, r.UpdatedAt = "New", "", "" }, MemoryUpdated, nil},
		"a retirement":          {nil, func(r *Record) { r.Status = StatusRetired }, MemoryRetired, nil},
		"an archival":           {nil, func(r *Record) { r.Status = StatusArchived }, MemoryArchived, nil},
		"an older file":         {nil, func(r *Record) { r.UpdatedAt = "2026-02-01T00:00:00Z" }, "", ErrStale},
		"a revival":             {[]Type{MemoryRetired}, func(r *Record) { r.Status = StatusActive }, "", ErrRevival},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t, c.given...)
			found := h.Record.Clone()
			c.edit(found)
			e, err := h.next().Adopt(h.Memory, found, found.JSON())
			require.ErrorIs(t, err, c.err)
			assert.Equal(t, c.then, e.Type)
		})
	}
}

func TestClonesAgreeOnAnAdoptedKey(t *testing.T) {
	adopt := func(now Instant) Event {
		found, err := ParseView([]byte(sampleDecision), CategoryDecision, "postgres")
		require.NoError(t, err)
		e, err := Command{Now: now}.Adopt(nil, found, []byte(sampleDecision))
		require.NoError(t, err)
		return e
	}
	assert.Equal(t, adopt(1000).Key, adopt(9000).Key)
}
