package consumers

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/projections/state"
)

func onDay(n int) events.Command {
	return events.Command{Now: events.At(time.Date(2026, time.January, n, 0, 0, 0, 0, time.UTC))}
}

// summaries is a state in which the summary "s1" of session "s1" was created on day 1, and so on.
type summaries struct{ *state.State }

func newSummaries(t *testing.T, count int) summaries {
	s := summaries{state.New()}
	for n := 1; n <= count; n++ {
		name := fmt.Sprint("s", n)
		r, err := events.FromSentence(events.CategorySessionSummary, name)
		require.NoError(t, err)
		s.commit(onDay(n).Create(r, name, events.Notes{Session: name}))
	}
	return s
}

// commit applies the events, and describes each by its memory, rule and cause.
func (s summaries) commit(plan ...events.Event) (done []string) {
	for _, e := range plan {
		e.Seq, e.Lamport = s.Seq()+1, s.Seq()+1
		s.Apply(&e)
		done = append(done, fmt.Sprintf("%s %s %d", e.Body.Record.ID, e.Body.Rule, e.Body.CauseSeq))
	}
	return done
}

func (s summaries) retire(l Limits, day int, live string) []string {
	return s.commit(l.Retire(s.State, onDay(day), events.CategorySessionSummary, func(session string) bool { return session == live })...)
}

func TestLimitsRetire(t *testing.T) {
	for name, c := range map[string]struct {
		limits Limits
		live   string
		want   []string
	}{
		"no limit":       {Limits{}, "", nil},
		"a full window":  {Limits{MaxRetained: 4}, "", nil},
		"the window":     {Limits{MaxRetained: 2}, "", []string{"s1 max_retained 4", "s2 max_retained 4"}},
		"a live session": {Limits{MaxRetained: 2}, "s1", []string{"s2 max_retained 4"}},
		"age":            {Limits{RetentionDays: 8}, "", []string{"s1 retention_days 1", "s2 retention_days 2"}},
		"both":           {Limits{MaxRetained: 2, RetentionDays: 9}, "", []string{"s1 retention_days 1", "s2 max_retained 4"}},
	} {
		s := newSummaries(t, 4)
		assert.Equal(t, c.want, s.retire(c.limits, 10, c.live), name)
		assert.Empty(t, s.retire(c.limits, 10, c.live), "%s, again", name)
	}
}

func TestOnePassIsBounded(t *testing.T) {
	s := newSummaries(t, 25)
	for _, want := range []int{10, 10, 4, 0} {
		assert.Len(t, s.retire(Limits{MaxRetained: 1}, 30, ""), want)
	}
}

func TestCleanWaitsForTheGracePeriod(t *testing.T) {
	s := newSummaries(t, 2)
	s.retire(Limits{MaxRetained: 1}, 2, "")
	clean := func(day int) []string {
		return s.commit(Clean(s.State, onDay(day), events.CategorySessionSummary, 30)...)
	}
	assert.Empty(t, clean(31))
	assert.Equal(t, []string{"s1 grace_period_days 3"}, clean(32))
	assert.Empty(t, clean(99))
}
