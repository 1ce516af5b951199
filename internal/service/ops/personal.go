package ops

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/rpc"
	"daybook/internal/capture/pipeline"
	"daybook/internal/host"
	"daybook/internal/recall/personal"
	"daybook/journal"
	"daybook/projections/state"
)

// The personal store is served as a project is, but for what this file adds.

var (
	errOnlyProposals = errors.New("only a person may do this to personal memory; an agent can save, update or retire a memory, and that waits for review")
	errProjectsOnly  = errors.New("personal memory is never shared, and has no sessions or settings of its own")
)

// projectOperations are those that the personal store refuses.
var projectOperations = []string{
	string(host.Relay), string(api.Join), string(api.Sync), string(api.Capture), string(api.Track), string(api.Configure), string(api.Digest),
}

// servePersonal makes each operation empty the inbox first, and publish what it has changed before it answers.
func (s *Server) servePersonal() {
	for name, op := range s.byName {
		s.byName[name] = s.publishing(op)
	}
	for _, name := range slices.AppendSeq(slices.Clone(projectOperations), maps.Keys(s.legacyRelays())) {
		s.byName[name] = func(context.Context, []byte) ([]byte, error) { return nil, errProjectsOnly }
	}
}

func (s *Server) publishing(op rpc.Handler) rpc.Handler {
	return func(ctx context.Context, request []byte) ([]byte, error) {
		if err := s.takeProposals(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, journal.ErrReadOnly) {
			warn(ctx, "what capture proposed could not be taken in: %v", err)
		}
		result, err := op(ctx, request)
		if err := s.publish(ctx); err != nil && ctx.Err() == nil {
			warn(ctx, "your projects still recall the personal memories as they were: %v", err)
		}
		return result, err
	}
}

// publish brings the bulletin up to date, if this is the personal store. The vectors are saved first, since a project
// reads them when the bulletin changes.
func (s *Server) publish(ctx context.Context) error {
	if !s.project.IsPersonal() {
		return nil
	}
	s.bulletinMu.Lock()
	defer s.bulletinMu.Unlock()
	select {
	case <-s.ledger.Expired(): // The state may hold erased text. The next Server publishes.
		return nil
	default:
	}
	if s.bulletin().Published(s.project.Root) {
		return nil
	}
	_ = s.vectors.CatchUp(ctx, s.progress) // If that is cut short, projects go by words.
	s.vectors.Save()
	return s.bulletin().Publish(s.project.Root)
}

func (s *Server) bulletin() (d personal.Bulletin) {
	vectors := s.vectors.Status().Vectors
	s.ledger.Read(func(st *state.State) { d = personal.BulletinOf(st, vectors) })
	return d
}

// scrub removes, for an erasure, all that may quote a memory and that the ledger does not know of.
func (s *Server) scrub() error {
	if s.project.IsPersonal() {
		return errors.Join(s.clearLog(), personal.Withdraw(s.project.Root))
	}
	return s.clearLog()
}

// takeProposals moves the inbox into the journal, and waits until dedup has answered.
func (s *Server) takeProposals(ctx context.Context) error {
	return personal.TakeProposals(s.project.Root, func(p personal.Proposal) error {
		held, err := s.heldDrafts(ctx)
		repeated := func(d api.HeldDraft) bool { return d.Record != nil && d.Record.Wording() == p.Draft.Record.Wording() }
		if err != nil || slices.ContainsFunc(held, repeated) {
			return err
		}
		e := s.ledger.As(events.Actor{Kind: events.ActorConsumer, Name: pipeline.Name, Session: p.Session, Client: p.Client}).Offer(p.Draft)
		e.ID = p.ID
		if e.Body.Proposal.Doubt == "" {
			e.Body.Proposal.Doubt = personal.Doubt(pipeline.Name, "")
		}
		_, err = s.ledger.Write(ctx, func(st *state.State) ([]events.Event, error) {
			if _, done := st.Outcome(p.ID); done || st.Pending(p.ID) {
				return nil, nil
			}
			return []events.Event{e}, nil
		})
		if err != nil {
			return err
		}
		wait, cancel := context.WithTimeout(ctx, answerTimeout)
		defer cancel()
		return s.ledger.Await(wait, func(st *state.State) bool { return !st.Pending(p.ID) })
	})
}

// mayOnlyPropose reports whether a caller's writes have to wait for a person.
func (s *Server) mayOnlyPropose(c api.Caller) bool {
	return s.project.IsPersonal() && c.Actor.Kind != events.ActorUser
}

// asProposal returns a proposal for review in place of the events of an agent's write.
func asProposal(st *state.State, cmd events.Command, c api.Caller, batch []events.Event) ([]events.Event, error) {
	e := batch[0]
	d := events.Draft{Target: e.Key, Record: e.Body.Record, Notes: e.Body.Notes}
	switch {
	case len(batch) > 1, e.Body.Rule == events.RuleSuperseded:
		return nil, errOnlyProposals
	case e.Type == events.MemoryProposed:
		d.Proposal = *e.Body.Proposal
	case e.Type == events.MemoryUpdated:
		d.Proposal.Revision = st.Memory(e.Key).Revision()
	case e.Type == events.MemoryRetired:
		d.Record, d.Notes, d.Proposal = nil, events.Notes{}, events.Proposal{Retire: true, Revision: st.Memory(e.Key).Revision()}
	default:
		return nil, errOnlyProposals
	}
	if len(st.Held()) >= personal.MostWaiting {
		return nil, personal.ErrFull
	}
	d.Proposal.Doubt = personal.Doubt("an agent", c.Project)
	proposal := cmd.Offer(d)
	proposal.Body.Redacted = e.Body.Redacted
	return []events.Event{proposal}, nil
}

// tellOfPersonal has a project's user told of what needs them in their personal store.
func (s *Server) tellOfPersonal(e *host.Event) {
	const group = "personal"
	if !e.CanNotifyUser() {
		return
	}
	var condition, text string
	switch waiting := s.personal.Waiting(); {
	case e.Kind == host.SessionStart && s.personal.Lost():
		condition, text = group+":lost", `Your personal memories are not being recalled. "daybook --user verify" puts that right.`
	case len(waiting) > 0:
		condition = fmt.Sprint(group, ":", waiting[len(waiting)-1])
		text = personal.Reminder(len(waiting))
	}
	// The board is only touched when there is news, so that a prompt does not pay for it.
	if last := s.personalNews.Swap(&condition); last == nil && condition == "" || last != nil && *last == condition {
		return
	}
	s.notices.ClearGroup(group, condition)
	if condition != "" {
		s.notices.Raise(condition, text)
	}
}
