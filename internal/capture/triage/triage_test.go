package triage

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/internal/transcript"
)

func tally(text string) *Tally {
	t := new(Tally)
	t.Add(transcript.Entry{Kind: transcript.Human, Text: text})
	return t
}

func TestScores(t *testing.T) {
	for _, c := range []struct {
		text     string
		category events.Category
		want     float64
	}{
		{"We chose Go.", events.CategoryDecision, 0.3 / 1.9},
		{"We chose Go.\nThat is because of speed.", events.CategoryDecision, 0.5 / 1.9},
		{"We haven’t decided, because it is early.", events.CategoryDecision, 0},
		{"Run `decided` now.", events.CategoryDecision, 0},
		{"The error is fixed.", events.CategoryRunbook, 0.6 / 1.8},
		{"It turns out there is a quota.", events.CategoryConstraint, 0.5 / 1.9},
		{"A hack, for now.", events.CategoryTechDebt, 0.5 / 1.9},
		{"I prefer tabs.", events.CategoryPreference, 0.35 / 2.05},
	} {
		assert.InDelta(t, c.want, tally(c.text).Scores()[c.category], 1e-9, c.text)
	}
}

func TestTalkInAnyLanguageCountsAtTheLastChance(t *testing.T) {
	talk := tally(strings.Repeat("캐시는 SQLite로 하기로 했습니다. ", 10))
	assert.False(t, talk.Substantial(false))
	assert.True(t, talk.Substantial(true))
	assert.False(t, tally("고마워요").Substantial(true))
}
