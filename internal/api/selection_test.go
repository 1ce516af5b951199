package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
)

// wednesday is early in a zone where it is still Tuesday in UTC.
var wednesday = time.Date(2026, 3, 11, 1, 0, 0, 0, time.FixedZone("", 9*60*60))

func TestDaysAreReadByName(t *testing.T) {
	for text, day := range map[string]int{
		"today": 11, "Yesterday": 10, "tuesday": 10, "last Tuesday": 10, "tue": 10, "thurs": 5, "wednesday": 11, "last  wednesday": 4,
	} {
		start := time.Date(2026, 3, day, 0, 0, 0, 0, wednesday.Location())
		s, err := api.Filters{Since: text, Until: text}.Selection(wednesday)
		require.NoError(t, err, text)
		assert.Equal(t, events.At(start), s.Since, text)
		assert.Equal(t, events.At(start.AddDate(0, 0, 1))-1, s.Until, text)
	}
}

func TestAnAgeMayBeSpelledOut(t *testing.T) {
	for text, hours := range map[string]time.Duration{"2 days ago": 48, "1 Week": 168, "3 hours ago": 3, "120 minutes ago": 2} {
		s, err := api.Filters{Since: text}.Selection(wednesday)
		require.NoError(t, err, text)
		assert.Equal(t, events.At(wednesday.Add(-hours*time.Hour)), s.Since, text)
	}
	_, err := api.Filters{Since: "2 months ago"}.Selection(wednesday)
	assert.ErrorContains(t, err, "should be a date")
}

func TestFiltersThatCannotBeMeantAreRefused(t *testing.T) {
	for want, f := range map[string]api.Filters{
		`"soon" should be a date`: {Since: "soon"},
		`"2026" should be a date`: {Until: "2026"},
		"no time lies between":    {Since: "today", Until: "monday"},
		"sessions or a category":  {Sessions: true, Category: events.CategoryDecision},
		"status should be":        {Status: "gone"},
	} {
		_, err := f.Selection(wednesday)
		assert.ErrorContains(t, err, want)
	}
}

func TestATimeChoosesWhatWasSaidThen(t *testing.T) {
	const monday, tuesday = "2026-03-09T03:00:00Z", "2026-03-10T03:00:00Z"
	memory := func(c events.Category, created string, retiredBy events.ActorKind, changes ...events.Change) *events.Memory {
		m := &events.Memory{Record: &events.Record{Category: c, Status: events.StatusActive, CreatedAt: created, Changes: changes}}
		if retiredBy != "" {
			m.Record.Status, m.Left.By = events.StatusRetired, retiredBy
		}
		return m
	}
	const decision, summary = events.CategoryDecision, events.CategorySessionSummary
	s, err := api.Filters{Since: "tuesday", Until: "tuesday"}.Selection(wednesday)
	require.NoError(t, err)
	assert.True(t, s.Has(memory(decision, tuesday, "")))
	assert.False(t, s.Has(memory(decision, monday, "")))
	assert.True(t, s.Has(memory(decision, monday, "", events.Change{Date: tuesday, Field: "title"})))
	assert.False(t, s.Has(memory(decision, tuesday, events.ActorConsumer)))
	assert.True(t, s.Has(memory(summary, tuesday, events.ActorConsumer)))
	assert.False(t, s.Has(memory(summary, tuesday, events.ActorUser)))
	assert.False(t, s.Has(memory(summary, monday, events.ActorConsumer, events.Change{Date: tuesday, Field: "record_status"})))
}
