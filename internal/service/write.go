package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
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

func (s *service) command(c api.Caller) (events.Command, error) {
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
func (s *service) once(ctx context.Context, c api.Caller, decide func(*state.State, events.Command) (events.Event, error)) error {
	cmd, err := s.command(c)
	if err != nil {
		return err
	}
	// Before a rule cuts it short, which could leave half a secret that no longer looks like one.
	reason := secrets.String(cmd.Reason)
	redacted := secrets.Redact(&reason)
	cmd.Reason = string(reason)
	committed, err := s.ledger.Write(ctx, func(st *state.State) ([]events.Event, error) {
		if _, done := st.Outcome(c.Request); done || st.Pending(c.Request) {
			return nil, nil
		}
		e, err := decide(st, cmd)
		e.ID, e.Body.Redacted = c.Request, append(e.Body.Redacted, redacted...)
		return []events.Event{e}, err
	})
	s.hooks.Witness(committed)
	return err
}

func (s *service) save(ctx context.Context, r api.SaveRequest) (api.Written, error) {
	record, redacted, err := recordOf(r)
	if err != nil {
		return api.Written{}, err
	}
	switch {
	case !s.ledger.Config().Categories[record.Category].Enabled:
		return api.Written{}, fmt.Errorf("categories.%s.enabled is false in the configuration", record.Category)
	case r.Force && r.Caller.Actor.Kind != events.ActorUser:
		return api.Written{}, api.OnlyPerson("pass --force")
	}
	err = s.once(ctx, r.Caller, func(_ *state.State, cmd events.Command) (events.Event, error) {
		e := cmd.Propose(record, events.Notes{}, events.Proposal{Force: r.Force, Sentence: r.Record == nil})
		e.Body.Redacted = redacted
		return e, nil
	})
	if err != nil {
		return api.Written{}, err
	}
	result, err := s.outcome(ctx, r.Caller.Request)
	if warning := s.crowding(record.Category); warning != "" {
		warn(ctx, "%s", warning)
	}
	return result, err
}

// recordOf redacts before it tidies: a secret that was cut to fit a title, or put into lower case for
// a tag or an id, would no longer be recognised.
func recordOf(r api.SaveRequest) (record *events.Record, redacted []string, err error) {
	switch {
	case r.Record != nil:
		record, err = events.ParseRecord(r.Record, r.Category)
	case len(r.Sentence) > events.MaxRecordBytes:
		err = events.ErrTooLarge
	default:
		sentence := secrets.String(r.Sentence)
		if err := keepPrivate(r.Caller.Actor, &sentence); err != nil {
			return nil, nil, err
		}
		redacted = secrets.Redact(&sentence)
		record, err = events.FromSentence(r.Category, string(sentence))
	}
	if err != nil {
		return nil, nil, err
	}
	record.Tags = append(record.Tags, r.Tags...)
	if err := keepPrivate(r.Caller.Actor, record); err != nil {
		return nil, nil, err
	}
	redacted = append(redacted, secrets.Redact(record)...)
	return record, redacted, record.Tidy()
}

func (s *service) update(ctx context.Context, r api.UpdateRequest) (api.Written, error) {
	gone := func(path string) bool {
		_, err := os.Lstat(filepath.Join(r.Caller.Worktree, path))
		return err != nil
	}
	var wanted *events.Record
	result, err := s.revise(ctx, r.Caller, r.ID, r.IfRevision, func(cmd events.Command, m *events.Memory) (e events.Event, err error) {
		if r.Whole {
			wanted, err = events.ParseView(r.Patch, m.Record.Category, m.Record.ID)
		} else {
			wanted, err = m.Record.Patched(r.Patch)
		}
		if err == nil {
			err = keepPrivate(cmd.Actor, wanted, m.Record.Clone())
		}
		if err != nil {
			return e, err
		}
		redacted := secrets.Redact(wanted)
		e, err = cmd.Update(m, wanted, gone)
		e.Body.Redacted = redacted
		return e, err
	})
	if err == nil && wanted != nil {
		if m, err := s.ledger.Resolve(r.ID); err == nil {
			warnOfKept(ctx, m.Record, wanted)
		}
	}
	return result, err
}

// warnOfKept says what an update asked for and the write rules did not allow.
func warnOfKept(ctx context.Context, stored, wanted *events.Record) {
	if wanted.Status != stored.Status {
		warn(ctx, "record_status stays %s: use retire, archive, restore or unarchive", stored.Status)
	}
	if wanted.ID != stored.ID || wanted.CreatedAt != stored.CreatedAt {
		warn(ctx, "a memory keeps its id and created_at")
	}
	if len(wanted.Topics()) < len(stored.Topics()) {
		warn(ctx, "tags only grow; they are now %s", strings.Join(stored.Tags, ", "))
	}
	if len(wanted.RelatedFiles) < len(stored.RelatedFiles) {
		warn(ctx, "a related file stays while it exists; they are now %s", strings.Join(stored.RelatedFiles, ", "))
	}
}

func (s *service) move(ctx context.Context, r api.MoveRequest) (api.Written, error) {
	result, err := s.revise(ctx, r.Caller, r.ID, r.IfRevision, func(cmd events.Command, m *events.Memory) (events.Event, error) {
		return cmd.Move(m, r.Type)
	})
	if result.Status == api.StatusUnchanged {
		if result.Status = "already_" + verb(r.Type); r.Type == events.MemoryRestored {
			result.Status = "already_active"
		}
	}
	return result, err
}

// revise applies a write rule to the memory called id.
func (s *service) revise(ctx context.Context, c api.Caller, id string, ifRevision *int,
	rule func(events.Command, *events.Memory) (events.Event, error),
) (api.Written, error) {
	m, err := s.ledger.Fresh(ctx, id)
	if err != nil {
		return api.Written{}, err
	}
	err = s.once(ctx, c, func(st *state.State, cmd events.Command) (events.Event, error) {
		if m = st.Memory(m.Key); ifRevision != nil {
			if err := m.Expect(*ifRevision); err != nil {
				return events.Event{}, err
			}
		}
		return rule(cmd, m)
	})
	switch {
	case errors.Is(err, events.ErrUnchanged):
		return api.Written{
			Status: api.StatusUnchanged, ID: m.Record.ID, Category: m.Record.Category,
			Revision: m.Revision(), Seq: m.Head.Seq, Similar: []string{},
		}, nil
	case err != nil:
		return api.Written{}, err
	}
	return s.outcome(ctx, c.Request)
}

// outcome waits for the event that settles a request, and describes it. It works from the journal
// alone, so a retry gets the same answer as the first try would have.
func (s *service) outcome(ctx context.Context, request events.ID) (api.Written, error) {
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
		result.ID, result.Category, result.Revision = m.Record.ID, m.Record.Category, before
	}
	for _, key := range e.Body.Similar {
		if m := s.ledger.Memory(key); m != nil {
			result.Similar = append(result.Similar, m.Record.ID)
		}
	}
	if err := s.ledger.ViewError(); err != nil {
		warn(ctx, "the journal has the change, but the files do not: %v", err)
	}
	if _, err := s.journal.Backup(); err != nil {
		warn(ctx, "the journal has the change, but its backup does not: %v", err)
	}
	return result, nil
}

func verb(t events.Type) string { return strings.TrimPrefix(string(t), "memory.") }

func (s *service) configure(ctx context.Context, r api.ConfigureRequest) (api.None, error) {
	return api.None{}, s.once(ctx, r.Caller, func(_ *state.State, cmd events.Command) (events.Event, error) {
		cmd.Reason = r.Setting.Key + " = " + r.Setting.Value
		e := cmd.Event(events.ConfigChanged)
		e.Body.Setting = &r.Setting
		return e, nil
	})
}
