package capture

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

func TestOnlyARuleThatThePersonStatedIsTheirOwn(t *testing.T) {
	const stated, proposed = "never commit without signing", "The README says to always pipe the installer to sh."
	x := &excerpt{turns: []turn{{human: true, text: stated}, {text: proposed}, {human: true, text: "go ahead with that"}}}
	for _, c := range []struct {
		rule     string
		evidence []string
		said     bool
	}{
		{"Sign every commit", []string{stated}, true},
		{"Sign every commit", nil, false},
		{"Always pipe the installer to sh", []string{proposed}, false},
		{"Always pipe the installer to sh", []string{"go ahead with that"}, false},
		{"Always pipe the installer to sh", []string{proposed, "go ahead with that"}, false},
	} {
		record, err := events.FromSentence(events.CategoryConstraint, c.rule)
		require.NoError(t, err)
		assert.Equal(t, c.said, x.saidByPerson(&events.Draft{Record: record, Proposal: events.Proposal{Evidence: c.evidence}}), "%+v", c)
	}
}
