package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/projections/state"
	"daybook/projections/views"
)

// locate returns the last event that belongs to a point. The zero Point is now.
func (s *Server) locate(ctx context.Context, p api.Point) (uint64, error) {
	var head uint64
	s.ledger.Read(func(st *state.State) { head = st.Seq() })
	if p == (api.Point{}) {
		return head, nil
	}
	seq, ambiguous, err := history.Locate(ctx, s.journal, p, head)
	if ambiguous {
		warn(ctx, "the clock was set back, so that time came twice; this is the second, at event %d. A sequence number is exact", seq)
	}
	return seq, err
}

func (s *Server) everyMemory() (all []*events.Memory) {
	s.ledger.Read(func(st *state.State) { all = st.Sorted(api.Selection{}.Has) })
	return all
}

// memoriesAt returns the memories that existed at a point, as they were.
func (s *Server) memoriesAt(ctx context.Context, p api.Point) (seq uint64, past []*events.Memory, err error) {
	if seq, err = s.locate(ctx, p); err != nil {
		return 0, nil, err
	}
	past, err = history.StoreAt(ctx, s.journal, s.everyMemory(), seq)
	return seq, past, err
}

func (s *Server) showAt(ctx context.Context, r api.ShowAtRequest) (api.Shown, error) {
	seq, err := s.locate(ctx, r.At)
	if err != nil {
		return api.Shown{}, err
	}
	m, err := s.ledger.Resolve(r.ID)
	if err != nil {
		return api.Shown{}, err
	}
	past, err := history.At(ctx, s.journal, m, seq)
	if err != nil {
		return api.Shown{}, err
	} else if past == nil {
		return api.Shown{}, fmt.Errorf("%s did not exist yet; it begins at event %d", m.Record.ID, m.Revisions[0])
	}
	return api.Shown{Record: past.Record, Revision: past.Revision(), Cues: past.Notes.Cues}, nil
}

func (s *Server) listAt(ctx context.Context, r api.ListAtRequest) ([]*events.Record, error) {
	_, past, err := s.memoriesAt(ctx, r.At)
	records := []*events.Record{}
	for _, m := range past {
		if r.Among.Has(m) {
			records = append(records, m.Record)
		}
	}
	return records, err
}

func (s *Server) viewsAt(ctx context.Context, p api.Point) (api.PastViews, error) {
	seq, past, err := s.memoriesAt(ctx, p)
	past = slices.DeleteFunc(past, (*events.Memory).Cleaned)
	files := map[string][]byte{views.IndexFile: views.NewIndex(slices.Values(past)).Bytes()}
	for _, m := range past {
		files[views.PlaceOf(m.Record).String()] = m.View()
	}
	return api.PastViews{Seq: seq, Memories: len(past), Files: files}, err
}

func (s *Server) diff(ctx context.Context, r api.DiffRequest) ([]api.Changed, error) {
	memories := s.everyMemory()
	if r.ID != "" {
		m, err := s.ledger.Resolve(r.ID)
		if err != nil {
			return nil, err
		}
		memories = []*events.Memory{m}
	}
	span, err := s.span(ctx, r)
	if err != nil {
		return nil, err
	}
	changes := []api.Changed{}
	for _, m := range memories {
		first, last := span(m)
		from, fromErr := history.Revision(ctx, s.journal, m, first)
		to, toErr := history.Revision(ctx, s.journal, m, last)
		if err := cmp.Or(toErr, fromErr); err != nil {
			return nil, err
		}
		if change, differ := history.Compare(from, to); differ {
			change.ID = secrets.ID(change.ID, m.Record.Title)
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// span returns the rule for which two revisions of a memory a request compares.
func (s *Server) span(ctx context.Context, r api.DiffRequest) (func(*events.Memory) (from, to int), error) {
	if r.From == (api.Point{}) && r.To == (api.Point{}) {
		return func(m *events.Memory) (from, to int) {
			to = *cmp.Or(r.ToRevision, new(m.Revision()))
			return *cmp.Or(r.FromRevision, new(to-1)), to
		}, nil
	}
	var first uint64
	last, err := s.locate(ctx, r.To)
	if err == nil && r.From != (api.Point{}) {
		first, err = s.locate(ctx, r.From)
	}
	return func(m *events.Memory) (from, to int) { return history.Count(m, first), history.Count(m, last) }, err
}

func (s *Server) undo(ctx context.Context, r api.UndoRequest) (api.Undone, error) {
	cmd, err := s.command(r.Caller)
	if err != nil {
		return api.Undone{}, err
	}
	cmd.Reason = secrets.Text(cmd.Reason) // before a rule cuts it short
	undone, err := s.undoScope(ctx, r)
	if err == nil {
		err = s.ledger.AdoptEdits(ctx) // an edit of a file is a later change too
	}
	if err != nil {
		return api.Undone{}, err
	}
	var steps []history.Step
	var withdrawn []events.Event
	committed, err := s.ledger.Write(ctx, func(st *state.State) (batch []events.Event, err error) {
		steps, err = history.Plan(ctx, s.journal, st, cmd, r.Caller.Request, undone.Targets)
		for _, step := range steps {
			if step.Seq == 0 && !r.DryRun {
				batch = append(batch, step.Event)
			}
		}
		if !r.DryRun {
			withdrawn = undone.Withdraw(st, cmd)
		}
		return append(batch, withdrawn...), err
	})
	if err == nil && len(withdrawn) > 0 {
		warn(ctx, "it also ended %s", plain.Count(len(withdrawn), "waiting capture or held draft", "waiting captures or held drafts"))
	}
	result := api.Undone{Steps: []api.UndoStep{}, DryRun: r.DryRun}
	for _, step := range steps {
		if step.Seq == 0 && len(committed) > 0 {
			step.Event, committed = committed[0], committed[1:]
		}
		result.Steps = append(result.Steps, step.Describe())
	}
	return result, err
}

func (s *Server) undoScope(ctx context.Context, r api.UndoRequest) (scope history.Scope, err error) {
	if (r.Seq == 0) == (r.Session == "") {
		return scope, errors.New(`name either one event's sequence number or a --session; "daybook audit" lists them`)
	} else if r.Session != "" {
		scope.Targets, err = history.SessionTargets(ctx, s.journal, r.Session)
		return scope, err
	}
	if _, err := s.locate(ctx, api.Point{Seq: r.Seq}); err != nil {
		return scope, err
	}
	if e, err := s.journal.Get(ctx, r.Seq); err == nil && e.Type == events.InitStarted {
		return history.Consequences(ctx, s.journal, e.Ref())
	}
	scope.Targets, err = history.EventTargets(ctx, s.journal, r.Seq)
	return scope, err
}
