package consumers

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/projections/state"
)

// Each case imports something on day 99. On day 1 the decision "Use PostgreSQL" came to be.
func TestImportRules(t *testing.T) {
	const same, other, born = "Use PostgreSQL", "Use SQLite", "2020-01-01T00:00:00Z"
	const earlier, later = "2020-01-02T00:00:00Z", "2020-01-04T00:00:00Z"
	type item struct {
		source, sentence, id, updated string
		status                        events.Status
	}
	record := func(i item) *events.Record {
		r, err := events.FromSentence(events.CategoryDecision, i.sentence)
		require.NoError(t, err)
		r.ID, r.CreatedAt, r.UpdatedAt = i.id, born, i.updated
		if i.status != "" {
			r.Status = i.status
		}
		return r
	}
	imported := item{source: "a", sentence: same, id: "postgres", updated: "2020-01-03T00:00:00Z"}
	saved := item{sentence: same, id: "postgres"}
	arrivedRetired := imported
	arrivedRetired.status = events.StatusRetired

	for name, c := range map[string]struct {
		given  item
		person events.Type // what a person then did to it
		when   item
		then   events.Type
		rule   events.Rule
	}{
		"a changed document":        {imported, "", item{"a", other, "", "", ""}, events.MemoryUpdated, ruleSameSource},
		"a later record":            {imported, "", item{"a", other, "", later, ""}, events.MemoryUpdated, ruleSameSource},
		"an earlier record":         {imported, "", item{"a", other, "", earlier, ""}, events.MemoryRejected, ruleStale},
		"retired in its source":     {imported, "", item{"a", same, "", later, events.StatusRetired}, events.MemoryRetired, ruleSameSource},
		"edited here":               {imported, events.MemoryUpdated, item{"a", other, "", "", ""}, events.MemoryRejected, ruleStale},
		"retired here long ago":     {imported, events.MemoryRetired, item{"a", other, "", "", ""}, events.MemoryRejected, ruleRetired},
		"a copy of a retired one":   {saved, events.MemoryRetired, item{"b", same, "", "", ""}, events.MemoryRejected, ruleRetired},
		"a copy of an archived one": {saved, events.MemoryArchived, item{"b", same, "", "", ""}, events.MemoryRejected, ruleArchived},
		"a copy of an active one":   {saved, "", item{"b", same, "", "", ""}, events.MemoryDuplicate, ruleSameContent},
		"our own export, edited":    {saved, events.MemoryUpdated, item{"b", same, "postgres", later, ""}, events.MemoryRejected, ruleStale},
		"a document with that id":   {imported, "", item{"b", other, "postgres", "", ""}, events.MemoryCreated, ruleNew},
		"a retired one's successor": {arrivedRetired, "", item{"b", same, "", later, ""}, events.MemoryCreated, ruleNew},
		"an active one's forebear":  {imported, "", item{"b", same, "", later, events.StatusRetired}, events.MemoryCreated, ruleNew},
	} {
		s, person := summaries{state.New()}, onDay(1)
		person.Actor.Kind = events.ActorUser
		author := person
		if c.given.source != "" {
			author.Origin.Author.Kind = events.ActorImport
		}
		created := author.Create(record(c.given), c.given.id, events.Notes{Source: c.given.source})
		s.commit(created)
		if m := s.Memory(created.Key); c.person != "" {
			e, err := person.Move(m, c.person)
			if c.person == events.MemoryUpdated {
				e, err = person.Update(m, record(item{sentence: "Use PostgreSQL 16"}), nil)
			}
			require.NoError(t, err)
			s.commit(e)
		}
		s.Reindex()

		importer := onDay(99)
		importer.Actor.Kind = events.ActorImport
		proposed := importer.Propose(record(c.when), events.Notes{Source: c.when.source}, events.Proposal{})
		e := answer(s.State, nil, onDay(99), &proposed)
		assert.Equal(t, c.then, e.Type, name)
		assert.Equal(t, c.rule, e.Body.Rule, name)
	}
}

func TestALateImportDoesNotUndoWhatATeammateDid(t *testing.T) {
	r, err := events.FromSentence(events.CategoryDecision, "Use PostgreSQL")
	require.NoError(t, err)
	r.CreatedAt = "2020-01-01T00:00:00Z"
	importer := onDay(99)
	importer.Actor.Kind = events.ActorImport
	proposed := importer.Propose(r, events.Notes{Source: "docs/adr/1.md"}, events.Proposal{})
	created := answer(state.New(), nil, onDay(99), &proposed)
	require.Equal(t, events.MemoryCreated, created.Type)
	assert.Equal(t, uint64(1), created.Lamport, "any later revision of that key outranks it")
}
