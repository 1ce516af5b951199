package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

const (
	// answerTimeout is how long a save waits for dedup before it reports "pending".
	answerTimeout = 10 * time.Second
	maxReason     = 4 << 10
)

// command returns the command for a write that takes effect at once.
func (s *Server) command(c api.Caller) (events.Command, error) {
	if s.mayOnlyPropose(c) {
		return events.Command{}, errOnlyProposals
	}
	return s.commandOf(c)
}

func (s *Server) commandOf(c api.Caller) (events.Command, error) {
	switch {
	case c.Request.IsZero() || c.Actor.Kind != events.ActorUser && c.Actor.Kind != events.ActorAgent:
		return events.Command{}, errors.New("bad request: it does not say who is asking")
	case len(c.Reason) > maxReason:
		return events.Command{}, fmt.Errorf("the reason is longer than the limit of %d KiB", maxReason>>10)
	}
	cmd := s.ledger.As(c.Actor)
	cmd.Origin, cmd.Reason = c.Origin, strings.ToValidUTF8(c.Reason, "\uFFFD")
	return cmd, keepPrivate(c.Actor, (*secrets.String)(&c.Reason))
}

func onlyPerson(c api.Caller, what string) error {
	if c.Actor.Kind != events.ActorUser {
		return api.OnlyPerson(what)
	}
	return nil
}

// once commits the event that decide returns, unless an earlier try of the same request did.
func (s *Server) once(ctx context.Context, c api.Caller, decide func(*state.State, events.Command) (events.Event, error)) error {
	return s.batchOnce(ctx, c, func(st *state.State, cmd events.Command) ([]events.Event, error) {
		e, err := decide(st, cmd)
		return []events.Event{e}, err
	})
}

// batchOnce is once for several events, of which the first is the request's outcome.
func (s *Server) batchOnce(ctx context.Context, c api.Caller, decide func(*state.State, events.Command) ([]events.Event, error)) error {
	cmd, err := s.commandOf(c)
	if err != nil {
		return err
	}
	// Before a rule cuts it short, which could leave half a secret that no longer looks like one.
	reason := secrets.String(cmd.Reason)
	redacted := secrets.Redact(&reason)
	cmd.Reason = string(reason)
	_, err = s.ledger.Write(ctx, func(st *state.State) ([]events.Event, error) {
		if _, done := st.Outcome(c.Request); done || st.Pending(c.Request) {
			return nil, nil
		}
		batch, err := decide(st, cmd)
		if err == nil && s.mayOnlyPropose(c) {
			batch, err = asProposal(st, cmd, c, batch)
		}
		if err != nil {
			return nil, err
		}
		batch[0].ID, batch[0].Body.Redacted = c.Request, append(batch[0].Body.Redacted, redacted...)
		return batch, nil
	})
	return err
}

// outcome waits for the event that answers a request, and describes it. It works from the journal
// alone, so a retry gets the same answer as the first try would have.
func (s *Server) outcome(ctx context.Context, request events.ID) (api.Written, error) {
	var seq uint64
	wait, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	err := s.ledger.Await(wait, func(st *state.State) (done bool) {
		seq, done = st.Outcome(request)
		return done || s.journal.ReadOnly() != nil
	})
	if errors.Is(err, context.DeadlineExceeded) || err == nil && seq == 0 {
		return api.Written{Status: api.StatusPending, Similar: []string{}}, nil
	} else if err != nil {
		return api.Written{}, err
	}
	e, err := s.journal.Get(ctx, seq)
	if err != nil {
		return api.Written{}, err
	}

	result := api.Written{Status: verb(e.Type), Seq: seq, Similar: []string{}, Redacted: e.Body.Redacted}
	if e.Type == events.MemoryRejected || e.Type == events.MemoryHeld {
		result.Reason = e.Body.Reason
	}
	if m := s.ledger.Memory(e.Key); m != nil {
		before, _ := slices.BinarySearch(m.Revisions, seq+1)
		result.ID, result.Category, result.Revision = shownID(m.Record), m.Record.Category, before
	}
	for _, key := range e.Body.Similar {
		if m := s.ledger.Memory(key); m != nil {
			result.Similar = append(result.Similar, shownID(m.Record))
		}
	}
	if e.Type.IsRevision() && !e.Erased {
		warnOfExpiry(ctx, e.Body.Record)
	}
	if err := s.ledger.ViewError(); err != nil {
		warn(ctx, "the journal has the change, but the files do not: %v", err)
	}
	s.passOnNews(ctx)
	if _, err := s.journal.Backup(); err != nil {
		warn(ctx, "the journal has the change, but its backup does not: %v", err)
	}
	return result, nil
}

func verb(t events.Type) string { return strings.TrimPrefix(string(t), "memory.") }

func (s *Server) configure(ctx context.Context, r api.ConfigureRequest) (api.None, error) {
	return api.None{}, s.once(ctx, r.Caller, func(_ *state.State, cmd events.Command) (events.Event, error) {
		cmd.Reason = r.Setting.Key + " = " + r.Setting.Value
		e := cmd.Event(events.ConfigChanged)
		e.Body.Setting = &r.Setting
		return e, nil
	})
}
