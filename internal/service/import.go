package service

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/secrets"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// A book takes an import's proposals and has dedup answer them: the journal, or a rehearsal.
type book interface {
	consumers.Ledger
	Read(func(*state.State))
	// answers returns the event that answered each proposal, by the proposal's id.
	answers(ctx context.Context, proposals []events.Event) (map[events.ID]events.Event, error)
}

// An importer takes in the batches of imports.
type importer struct {
	*service
	rehearsals sync.Map // by the id of each dry run
}

// take proposes each item that is new, or has changed since it was last proposed. So a batch that is
// sent again adds nothing.
func (s *importer) take(ctx context.Context, r api.ImportRequest) ([]api.Imported, error) {
	cmd, err := s.command(r.Caller)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.Items, func(item api.Portable) bool { return item.Record == nil || item.Notes.Source == "" }) {
		return nil, errors.New("bad request: an item has no record or no source")
	}
	cmd.Actor.Kind = events.ActorImport
	var b book = journaled{s.consumerLedger(), s.journal}
	if r.DryRun {
		if b, err = s.rehearse(r.Caller.Request, r.Last); err != nil {
			return nil, err
		}
	}

	offers, results := s.prepare(cmd, r.Items)
	var items []int                   // which item each proposal is
	room := map[events.Category]int{} // for active memories, under max_retained
	proposals, err := b.Write(ctx, func(st *state.State) (proposals []events.Event, _ error) {
		for category, limits := range s.config.Load().Categories {
			room[category] = limits.MaxRetained - st.Active(category)
		}
		items = nil
		moves := moves{st, r.Caller.Worktree, map[events.Key]bool{}}
		for i, offer := range offers {
			switch record, notes := offer.Body.Record, offer.Body.Notes; {
			case results[i].Reason != "":
			case st.Imported(record, notes):
				results[i].Status = api.StatusUnchanged
			case st.ErasedItem(notes), st.Erased(record.Category, record.Slug(1)) && len(st.Match(record, notes).Source) == 0:
				results[i].Reason = "it, or a memory with its id, was erased here"
			default:
				offer.Key = moves.claim(record, notes)
				items, proposals = append(items, i), append(proposals, offer)
			}
		}
		return proposals, nil
	})
	if err != nil || len(proposals) == 0 {
		return results, err
	}
	answers, err := b.answers(ctx, proposals)
	if err != nil {
		return nil, err
	}

	b.Read(func(st *state.State) {
		for n, i := range items {
			e := answers[proposals[n].ID]
			if describeImport(&results[i], &e, st.Memory(e.Key)); e.Type == events.MemoryCreated && e.Body.Record.Status == events.StatusActive {
				room[e.Body.Record.Category]--
			}
		}
	})
	s.warnOfWindows(ctx, room)
	if !r.DryRun && r.Caller.Actor.Kind == events.ActorAgent {
		s.notices.Post(`Claude imported memories. See "daybook audit --actor import".`)
	}
	if err := s.ledger.ViewError(); err != nil {
		warn(ctx, "the journal has the import, but the files do not: %v", err)
	}
	return results, nil
}

// prepare makes each item a proposal, or gives the reason why it cannot be one. The search for secrets
// is much of an import's work, so it runs on all cores and before the ledger is held.
func (s *importer) prepare(cmd events.Command, items []api.Portable) ([]events.Event, []api.Imported) {
	offers, results := make([]events.Event, len(items)), make([]api.Imported, len(items))
	categories := s.config.Load().Categories
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		workers.Go(func() error {
			e, err := proposeImport(cmd, item)
			if category := item.Record.Category; !categories[category].Enabled {
				err = fmt.Errorf("categories.%s.enabled is false in the configuration", category)
			}
			offers[i], results[i] = e, api.Imported{Status: api.StatusSkipped}
			if err != nil {
				results[i].Reason = err.Error()
			}
			return nil
		})
	}
	_ = workers.Wait()
	return offers, results
}

// proposeImport redacts before it tidies, for the reason that recordOf gives.
func proposeImport(cmd events.Command, item api.Portable) (events.Event, error) {
	cmd.Reason = "imported from " + item.Notes.Source
	e := cmd.Propose(item.Record, item.Notes, events.Proposal{})
	if item.Record.Category == events.CategorySessionSummary { // of another session, on whatever branch
		e.Body.Notes, e.Body.Origin = item.Notes, events.Origin{}
	}
	redacted := secrets.Redact(&e)
	if e.Body.Redacted = redacted; e.Body.Record.UpdatedAt == "" {
		e.Body.Record.Fit()
	}
	return e, e.Body.Record.Tidy()
}

// describeImport says what an answer did with an item. m is the memory that it concerns, or nil.
func describeImport(result *api.Imported, answer *events.Event, m *events.Memory) {
	if result.Redacted = answer.Body.Redacted; m != nil {
		result.ID, result.Category = m.Record.ID, m.Record.Category
	}
	switch {
	case answer.Type == events.MemoryCreated:
		result.Status = api.StatusCreated
	case answer.Type.IsRevision():
		result.Status = api.StatusUpdated
	case answer.Type == events.MemoryDuplicate:
		result.Reason = result.ID + " " + answer.Body.Reason
	default:
		result.Reason = answer.Body.Reason
	}
}

// warnOfWindows names the categories in which enforce retires memories to make room for imported ones.
func (s *importer) warnOfWindows(ctx context.Context, room map[events.Category]int) {
	for _, category := range events.Categories() {
		if limit := s.config.Load().Categories[category].MaxRetained; limit > 0 && room[category] < 0 {
			warn(ctx, `only the newest %d in %s stay active, and the others are retired; to keep more, raise categories.%s.max_retained before importing`,
				limit, category.Folder(), category)
		}
	}
}

// export leaves out where a memory was imported from, which means nothing in another project.
func (s *service) export(_ context.Context, among api.Selection) ([]api.Portable, error) {
	var memories []*events.Memory
	s.ledger.Read(func(st *state.State) { memories = st.Sorted(among.Has) })
	all := make([]api.Portable, len(memories))
	for i, m := range memories {
		all[i] = api.Portable{Record: m.Record, Notes: events.Notes{Cues: m.Notes.Cues, Session: m.Notes.Session}}
	}
	return all, nil
}
