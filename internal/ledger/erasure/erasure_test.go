package erasure_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/ledger/erasure"
)

// story is a journal whose events have names.
type story struct {
	events []events.Event
	ids    map[string]events.ID
}

func (s *story) add(name, cause string, e events.Event) *events.Event {
	e.ID, e.Cause = events.ID{byte(len(s.events) + 1)}, s.ids[cause]
	s.events, s.ids[name] = append(s.events, e), e.ID
	return &e
}

func (s *story) all(yield func(events.Event, error) bool) {
	for _, e := range s.events {
		if !yield(e, nil) {
			return
		}
	}
}

func TestWhichEventsAnErasureCovers(t *testing.T) {
	var cmd events.Command
	draft := func(sentence, quote string) events.Draft {
		r, err := events.FromSentence(events.CategoryDecision, sentence)
		require.NoError(t, err)
		return events.Draft{Record: r, Proposal: events.Proposal{Draft: true, Evidence: []string{quote}}}
	}
	vault, ship := draft("The vault word is plugh", "we set the vault word today"), draft("Ship on Mondays", "Mondays are the quiet days")
	doubted := draft("Ship on Mondays", "or so somebody once said")
	s := story{ids: map[string]events.ID{}}
	s.add("request", "", cmd.Event(events.CaptureRequested))
	s.add("drafts", "request", cmd.Event(events.CaptureDrafted))
	s.add("vault?", "drafts", cmd.Offer(vault))
	memory := events.Apply(nil, s.add("vault", "vault?", cmd.Create(vault.Record, "vault-word", events.Notes{})))
	s.add("ship?", "drafts", cmd.Offer(ship))
	s.add("ship", "ship?", cmd.Create(ship.Record, "ship", events.Notes{}))
	s.add("same quote?", "", cmd.Offer(draft("Rotate yearly", vault.Proposal.Evidence[0])))
	s.add("same quote", "same quote?", cmd.Event(events.MemoryRejected))
	s.add("names it", "", events.Command{Reason: "failed on vault-word"}.Event(events.ConsumerParked))
	s.add("later drafts", "request", cmd.Event(events.CaptureDrafted))
	s.add("doubted?", "later drafts", cmd.Offer(doubted))
	s.add("doubted", "doubted?", cmd.Event(events.MemoryHeld))
	s.add("dropped", "doubted", events.Command{Reason: "it has a password"}.Event(events.MemoryRejected))
	unsure := draft("Pack on Fridays", "we might pack on Fridays")
	s.add("unsure?", "", cmd.Offer(unsure))
	s.add("unsure", "unsure?", cmd.Event(events.MemoryHeld))
	s.add("accepted?", "unsure", cmd.Offer(unsure))
	accepted := events.Apply(nil, s.add("accepted", "accepted?", cmd.Create(unsure.Record, "pack", events.Notes{})))
	for _, message := range []string{"Read decision/vault-word.", "It says that the vault word is plugh", "Found no vault"} {
		e := cmd.Event(events.AgentCompleted)
		e.Body.Run = &events.AgentRun{Agent: "scout", Message: message}
		s.add(message, "", e)
	}

	covers := func(memories []*events.Memory, event string, names ...string) {
		t.Helper()
		plan, err := erasure.Trace(s.all, memories, s.ids[event])
		require.NoError(t, err)
		var want []events.ID
		for _, name := range names {
			want = append(want, s.ids[name])
		}
		batch := plan.Events(cmd)
		require.Len(t, batch, 1)
		assert.Equal(t, want, batch[0].Body.Erasure.Events)
	}
	covers([]*events.Memory{memory}, "", "drafts", "vault?", "vault", "same quote?", "same quote", "names it",
		"Read decision/vault-word.", "It says that the vault word is plugh")
	covers([]*events.Memory{accepted}, "", "unsure?", "unsure", "accepted?", "accepted")
	covers(nil, "Found no vault", "Found no vault")
	for _, name := range []string{"doubted?", "doubted", "dropped"} {
		covers(nil, name, "later drafts", "doubted?", "doubted", "dropped")
	}
	for _, name := range []string{"ship?", "ship", "unsure?", "unsure"} {
		_, err := erasure.Trace(s.all, nil, s.ids[name])
		require.ErrorContains(t, err, "is part of a memory")
	}
}
