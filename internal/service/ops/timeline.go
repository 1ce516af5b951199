package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/plain"
	"daybook/projections/audit"
	"daybook/projections/state"
)

// applied returns the latest event that a reader may see: a later one could name a memory that the
// state does not have yet.
func (s *Server) applied() (seq uint64) {
	s.ledger.Read(func(st *state.State) { seq = st.Seq() })
	return seq
}

func (s *Server) head(ctx context.Context, r api.HeadRequest) (head api.HeadResult, err error) {
	const longPoll = 30 * time.Second
	wait, cancel := context.WithTimeout(ctx, longPoll)
	defer cancel()
	if err := s.ledger.Await(wait, func(st *state.State) bool { return r.Known == nil || st.Seq() != *r.Known }); errors.Is(err, context.Canceled) {
		return head, err
	}
	head.Seq = s.applied()
	head.Activity, _ = s.activity.Last(ctx) // Nothing depends on the log.
	if r.Known != nil && *r.Known != head.Seq {
		head.Types, err = s.typesBetween(ctx, *r.Known, head.Seq)
	}
	return head, err
}

// typesBetween returns the types of the events after known, up to last. A journal that has shrunk was replaced.
func (s *Server) typesBetween(ctx context.Context, known, last uint64) (types []events.Type, err error) {
	const mostRead = 1000
	if last < known || last-known > mostRead {
		return events.Types(), nil
	}
	for e, err := range s.journal.Read(ctx, known+1) {
		if err != nil || e.Seq > last {
			return types, err
		}
		if !slices.Contains(types, e.Type) {
			types = append(types, e.Type)
		}
	}
	return types, nil
}

// timeline looks back through windows that grow, since the journal only reads forwards. The last
// window bounds the work of one request.
func (s *Server) timeline(ctx context.Context, r api.TimelineRequest) (api.TimelinePage, error) {
	const pageSize = 100
	page := api.TimelinePage{Lines: []audit.Line{}, Top: s.applied()}
	if r.Before > 0 {
		page.Top = min(page.Top, r.Before-1)
	}
	unread := page.Top
	for _, window := range []uint64{pageSize, 1000, 10_000} {
		if unread <= r.After || len(page.Lines) >= pageSize {
			break
		}
		first := unread - min(window, unread-r.After) + 1
		lines, err := s.linesBetween(ctx, first, unread, r.Filter.Match)
		if err != nil {
			return page, err
		}
		slices.Reverse(lines)
		page.Lines, unread = append(page.Lines, lines...), first-1
	}
	if len(page.Lines) > pageSize {
		page.Lines, unread = page.Lines[:pageSize], page.Lines[pageSize].Seq
	}
	if unread > r.After {
		page.Next = unread + 1
	}
	return page, nil
}

// linesBetween describes the events from first to last that pass keep, oldest first.
func (s *Server) linesBetween(ctx context.Context, first, last uint64, keep func(*events.Event) bool) ([]audit.Line, error) {
	lines := []audit.Line{}
	for e, err := range s.journal.Read(ctx, first) {
		if err != nil || e.Seq > last {
			return lines, err
		}
		if keep(&e) {
			lines = append(lines, s.describe(&e))
		}
	}
	return lines, nil
}

// describe gives the line of an agent's run the agent as its title, and the start of its words.
func (s *Server) describe(e *events.Event) audit.Line {
	line := s.auditLine(e)
	if run := e.Body.Run; run != nil {
		line.Title, line.Reason = run.Agent, plain.Clip(plain.Line(cmp.Or(run.Message, run.Task, line.Reason)), 200)
	}
	return line
}

func (s *Server) entry(ctx context.Context, at api.Position) (detail api.EntryDetail, err error) {
	const soon = 500 // events; nothing indexes effects by their cause
	head := s.applied()
	if at.Seq == 0 || at.Seq > head {
		return detail, fmt.Errorf("there is no event %d; the journal ends at %d", at.Seq, head)
	}
	e, err := s.journal.Get(ctx, at.Seq)
	if err != nil {
		return detail, err
	}
	detail.Run, detail.Erased = e.Body.Run, e.Erased
	if p := e.Body.Proposal; p != nil {
		detail.Evidence = p.Evidence
	}
	detail.Revision, err = s.revisionOf(ctx, &e)
	if err != nil {
		return detail, err
	}
	if e.Type.IsRevision() || e.Type.IsMark() {
		anyone := api.Caller{Actor: events.Actor{Kind: events.ActorUser}}.Again()
		effects, refusal := s.preview(ctx, api.EffectsRequest{Undo: &api.UndoRequest{Caller: anyone, Seq: e.Seq}})
		detail.Undoable = refusal == nil && len(effects) > 0
	}
	detail.Causes, err = s.causeLines(ctx, e)
	if err != nil {
		return detail, err
	}
	detail.Effects, err = s.linesBetween(ctx, e.Seq+1, min(e.Seq+soon, head), func(later *events.Event) bool { return later.Cause == e.ID })
	return detail, err
}

// causeLines follows causes back for as long as they are where the event says, which need not be so
// for one that was written on another device.
func (s *Server) causeLines(ctx context.Context, e events.Event) ([]audit.Line, error) {
	const longest = 10
	lines := []audit.Line{}
	for len(lines) < longest && e.Body.CauseSeq > 0 && e.Body.CauseSeq < e.Seq {
		cause, err := s.journal.Get(ctx, e.Body.CauseSeq)
		if err != nil || cause.ID != e.Cause {
			return lines, err
		}
		lines, e = append(lines, s.describe(&cause)), cause
	}
	return lines, nil
}
