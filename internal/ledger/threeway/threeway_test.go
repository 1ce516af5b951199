package threeway

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

// record makes a decision of two letters, its title and its context. A digit after them tells apart records that say
// the same, and a minus is no record.
func record(t *testing.T, text string) *events.Record {
	if text == "-" {
		return nil
	}
	r, err := events.ParseView(fmt.Appendf(nil, `{"title": %q, "tags": ["t"], "times_updated": %d, "content": {"status": "accepted",
		"context": %q, "decision": "d", "rationale": ["r"]}}`, text[:1], len(text)-2, text[1:2]), events.CategoryDecision, "id")
	require.NoError(t, err)
	return r
}

func TestFollow(t *testing.T) {
	// In a journal, * marks a revision that was adopted from a commit, and > one that was pulled.
	for name, c := range map[string]struct{ journal, branch, want, lost string }{
		"a teammate's change":               {"*ax", "ax bx", "bx", ""},
		"a revert":                          {"ax bx", "bx ax", "ax", ""},
		"my change lands":                   {"*ax bx cx", "ax bx", "cx", ""},
		"my change lands and is reverted":   {"*ax bx", "ax bx ax", "ax", ""},
		"my undo outlives what it undid":    {"*ax bx ax1", "ax bx", "ax", ""},
		"my undo lands and is overruled":    {"*ax bx ax1", "ax ax1 bx1", "bx1", ""},
		"changes of different fields":       {"*ax bx", "ax ay", "by", ""},
		"changes of one field":              {"*ax bx", "ax cx", "cx", "title"},
		"a kept change stays kept":          {"*ax bx *by", "ay az", "bz", ""},
		"a merge leaves my change out":      {"*ax bx *by", "ay bx ay", "ay", ""},
		"sync is ahead of git":              {">ax >*bx >*cx", "ax bx", "cx", ""},
		"sync has the revert already":       {">ax >bx >*ax", "ax bx", "ax", ""},
		"history from before the journal":   {"bx cx1", "- cx ax bx", "cx", ""},
		"a revert that was once ignored":    {"ax bx", "- ax bx ax", "ax", ""},
		"the same range a second time":      {"ax *cx dx", "ax bx cx", "dx", ""},
		"two people save under the same id": {"ax", "- by", "by", "content.context title"},
	} {
		t.Run(name, func(t *testing.T) {
			var revisions []Revision
			for text := range strings.FieldsSeq(c.journal) {
				r := record(t, strings.TrimLeft(text, ">*"))
				revisions = append(revisions, Revision{r, strings.Contains(text, "*"), strings.Contains(text, ">")})
			}
			var versions []*events.Record
			for text := range strings.FieldsSeq(c.branch) {
				versions = append(versions, record(t, text))
			}
			got := Follow(revisions, versions)
			assert.Empty(t, events.Compare(record(t, c.want), got.Record))
			assert.Equal(t, c.lost, strings.Join(got.Lost, " "))
		})
	}
}

func TestTransplantTakesOnlyWhatChanged(t *testing.T) {
	before, after := record(t, "bx"), record(t, "by")
	got := Transplant(record(t, "ax"), before, after)
	assert.Empty(t, events.Compare(record(t, "ay"), got))

	withList, err := before.Patched([]byte(`{"content": {"consequences": ["c"]}}`))
	require.NoError(t, err)
	assert.True(t, Same(before, Transplant(withList, withList, before)), "a field can be cleared")
	assert.Equal(t, events.StatusRetired, Transplant(after, before, Removed(before)).Status)
}

func TestWithdraw(t *testing.T) {
	withdraw := func(now, tip, result string) *events.Record {
		return Withdraw(record(t, now), record(t, "ax"), record(t, "bx"), record(t, tip), record(t, result))
	}
	assert.True(t, Same(record(t, "az"), withdraw("bz", "az", "ay")), "the merge left it out")
	assert.Nil(t, withdraw("by", "ay", "by"), "the merge kept it")
	assert.Nil(t, withdraw("cy", "ay", "ay"), "it has been changed again")
	assert.Nil(t, withdraw("by", "by", "ay"), "it has landed another way")
}

func TestNeedsReview(t *testing.T) {
	for _, c := range []struct {
		removed, left int
		gone, want    bool
	}{
		{1, 0, false, false}, {1, 0, true, true}, {2, 0, false, true}, {2, 1, false, false},
		{3, 2, false, true}, {3, 3, false, false}, {9, 1000, false, false}, {10, 1000, false, true},
	} {
		assert.Equal(t, c.want, NeedsReview(c.removed, c.left, c.gone), "%+v", c)
	}
}
