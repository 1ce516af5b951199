package consumers

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/projections/state"
)

// Each case proposes something on a day after the decision "Use PostgreSQL" was saved on day 1.
func TestDedupRules(t *testing.T) {
	const same, other = "Use PostgreSQL", "Use SQLite"
	type proposal = events.Proposal
	for _, c := range []struct {
		given    events.Type // what a person then did to it, on day 1
		day      int
		sentence string
		id       string
		targeted bool
		proposal proposal
		then     events.Type
		rule     events.Rule
	}{
		{day: 1, sentence: "use  postgresql.", then: events.MemoryDuplicate, rule: ruleSameContent},
		{day: 1, sentence: other, then: events.MemoryCreated, rule: ruleNew},
		{day: 1, sentence: other, id: "postgres", then: events.MemoryRejected, rule: ruleIDTaken},
		{day: 1, sentence: other, targeted: true, proposal: proposal{Revision: 1}, then: events.MemoryUpdated, rule: ruleTarget},
		{day: 1, sentence: other, targeted: true, proposal: proposal{Revision: 2}, then: events.MemoryRejected, rule: ruleStale},
		{day: 1, sentence: same, targeted: true, proposal: proposal{Revision: 1, Retire: true}, then: events.MemoryRetired, rule: ruleTarget},
		{day: 1, sentence: same, targeted: true, proposal: proposal{Revision: 1, Retire: true, Draft: true}, then: events.MemoryRejected, rule: ruleVeto},
		{given: events.MemoryRetired, day: 1, sentence: same, then: events.MemoryRejected, rule: ruleRetired},
		{given: events.MemoryRetired, day: 1, sentence: same, proposal: proposal{Force: true}, then: events.MemoryCreated, rule: ruleNew},
		{given: events.MemoryRetired, day: 2, sentence: same, then: events.MemoryCreated, rule: ruleNew},
		{given: events.MemoryRetired, day: 2, sentence: same, proposal: proposal{Draft: true}, then: events.MemoryHeld, rule: ruleRetired},
		{given: events.MemoryArchived, day: 99, sentence: same, then: events.MemoryRejected, rule: ruleArchived},
	} {
		decision := func(sentence string) *events.Record {
			r, err := events.FromSentence(events.CategoryDecision, sentence)
			require.NoError(t, err)
			return r
		}
		s, person := summaries{state.New()}, onDay(1)
		person.Actor.Kind = events.ActorUser
		created := person.Create(decision(same), "postgres", events.Notes{})
		s.commit(created)
		if c.given != "" {
			e, err := person.Move(s.Memory(created.Key), c.given)
			require.NoError(t, err)
			s.commit(e)
		}
		s.Reindex()

		r := decision(c.sentence)
		r.ID = c.id
		proposed := person.Propose(r, events.Notes{}, c.proposal)
		proposed.ID = (events.ID{1})
		if c.targeted {
			proposed.Key = created.Key
		}
		e := answer(s.State, nil, onDay(c.day), &proposed)
		assert.Equal(t, c.then, e.Type, "%+v", c)
		assert.Equal(t, c.rule, e.Body.Rule, "%+v", c)
		assert.Equal(t, proposed.ID, e.Cause)
	}
}
