package ops

import (
	"context"
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/secrets"
	"daybook/projections/audit"
	"daybook/projections/state"
	"daybook/projections/views"
)

func (s *Server) show(ctx context.Context, r api.ShowRequest) (api.Shown, error) {
	m, err := s.ledger.Resolve(r.ID)
	if r.Fresh {
		m, err = s.ledger.ResolveFresh(ctx, r.ID)
	} else if err != nil {
		m, err = s.titled(r.ID, err)
	}
	if err != nil {
		return api.Shown{}, err
	}
	m = secrets.Memory(m) // for the path, which holds the id
	shown := api.Shown{Record: m.Record, Revision: m.Revision(), Cues: m.Notes.Cues}
	s.addStanding(&shown, m.Key)
	if r.Branch != nil {
		shown.Unmerged = s.branches.Unmerged(ctx, *r.Branch)(m)
	}
	if !m.Cleaned() {
		shown.Path = views.PlaceOf(m.Record).Path()
	}
	if shown.Path != "" && s.project.IsPersonal() { // The caller is in a project, which may have a file at that path.
		shown.Path = filepath.Join(s.project.Root, shown.Path)
	}
	return shown, nil
}

// titled finds a memory by its title, which is all that a briefing's index gives. If none has that title,
// it returns notFound.
func (s *Server) titled(title string, notFound error) (*events.Memory, error) {
	var found []*events.Memory
	s.ledger.Read(func(st *state.State) {
		// The briefing escapes its titles, and the model may copy one as it stands.
		for _, spelling := range slices.Compact([]string{title, html.UnescapeString(title)}) {
			for _, category := range events.Categories() {
				found = append(found, st.Match(&events.Record{Category: category, Title: spelling, Content: &events.Decision{}}, events.Notes{}).Title...)
			}
		}
	})
	if slices.ContainsFunc(found, (*events.Memory).Active) {
		found = slices.DeleteFunc(found, func(m *events.Memory) bool { return !m.Active() })
	}
	switch len(found) {
	case 0:
		return nil, notFound
	case 1:
		return found[0], nil
	}
	names := make([]string, len(found))
	for i, m := range found {
		names[i] = m.Record.Name()
	}
	return nil, fmt.Errorf("several memories have that title; say %s", strings.Join(names, " or "))
}

func (s *Server) list(_ context.Context, among api.Selection) ([]*events.Record, error) {
	var memories []*events.Memory
	s.ledger.Read(func(st *state.State) { memories = st.Sorted(among.Has) })
	records := make([]*events.Record, len(memories))
	for i, m := range memories {
		records[i] = m.Record
	}
	return records, nil
}

// audit reads the journal a page at a time, so that a slow reader holds nothing up.
func (s *Server) audit(ctx context.Context, r api.AuditRequest) (api.AuditPage, error) {
	const pageSize, longPoll = 2000, 30 * time.Second
	var only events.Key
	if r.ID != "" {
		m, err := s.ledger.Resolve(r.ID)
		if err != nil {
			return api.AuditPage{}, err
		}
		first := m.Revisions[0]
		s.ledger.Read(func(st *state.State) {
			for _, twin := range st.Twins(m) {
				first = min(first, twin.Revisions[0])
			}
		})
		only, r.From = m.Key, max(r.From, first)
	}
	page := api.AuditPage{Next: max(r.From, 1), Done: true}
	if r.Wait {
		wait, cancel := context.WithTimeout(ctx, longPoll)
		defer cancel()
		if err := s.ledger.Await(wait, func(st *state.State) bool { return st.Seq() >= page.Next }); errors.Is(err, context.Canceled) {
			return page, err
		}
	}
	var applied uint64 // a later event could name a memory that the state does not have yet
	s.ledger.Read(func(st *state.State) { applied = st.Seq() })
	for e, err := range s.journal.Read(ctx, page.Next) {
		if err != nil {
			return page, err
		}
		if e.Seq > applied || r.To > 0 && e.Seq > r.To {
			break
		}
		if len(page.Lines) == pageSize {
			page.Done = false
			break
		}
		m := s.ledger.Memory(e.Key)
		page.Next = e.Seq + 1
		if (only.IsZero() || m != nil && m.Key == only) && r.Filter.Match(&e) {
			page.Lines = append(page.Lines, s.auditLine(&e))
		}
	}
	return page, nil
}

// auditLine describes an event, with the name of any second memory, which the event itself knows only by key.
func (s *Server) auditLine(e *events.Event) (line audit.Line) {
	s.ledger.Read(func(st *state.State) {
		line = audit.Describe(e, st.Memory(e.Key))
		other := st.Memory(e.Body.Other)
		if e.Type.IsRevision() && !e.Erased {
			other = st.Successor(&events.Memory{Record: e.Body.Record})
		}
		if other != nil {
			line.Other = shownID(other.Record)
		}
	})
	return line
}
