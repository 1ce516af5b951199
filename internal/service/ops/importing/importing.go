// Package importing takes memories from elsewhere into the journal, a batch at a time. Each item is a
// proposal that dedup answers. A dry run gives the same answers as the real import would, and writes nothing.
package importing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host/dialects"
	"daybook/internal/lib/panics"
	"daybook/internal/secrets"
	"daybook/journal"
	"daybook/projections/consumers"
	"daybook/projections/state"
)

// A Ledger is the write path that an import goes through.
type Ledger interface {
	consumers.Ledger
	Read(func(*state.State))
	Await(ctx context.Context, done func(*state.State) bool) error
	ViewError() error
}

// An Importer takes in the batches of imports. It is safe for concurrent use.
type Importer struct {
	ledger  Ledger
	journal *journal.Journal
	log     *slog.Logger
	dryRuns sync.Map // a *dryRunTarget for the id of each dry run
}

// New returns an Importer that writes through l, and reads dedup's answers from l's journal j.
func New(l Ledger, j *journal.Journal, log *slog.Logger) *Importer {
	return &Importer{ledger: l, journal: j, log: log}
}

// Import proposes each item that is new, or has changed since it was last proposed. So a batch that is
// sent again adds nothing. It passes to warn what the user should know besides the results.
func (s *Importer) Import(ctx context.Context, cmd events.Command, r api.ImportRequest, warn func(string)) ([]api.Imported, error) {
	if slices.ContainsFunc(r.Items, func(item api.Portable) bool { return item.Record == nil || item.Notes.Source == "" }) {
		return nil, errors.New("bad request: an item has no record or no source")
	}
	cmd.Actor.Kind, cmd.Cause = events.ActorImport, r.Cause
	target, err := s.targetOf(r)
	if err != nil {
		return nil, err
	}

	offers, results := s.prepare(cmd, r.Items)
	var restored map[events.Key]bool
	if r.Redo {
		if restored, err = s.redo(ctx, target, cmd, offers); err != nil {
			return nil, err
		}
	}
	var items []int                   // which item each proposal is
	room := map[events.Category]int{} // for active memories, under max_retained
	written, err := target.Write(ctx, func(st *state.State) ([]events.Event, error) {
		var restorations, proposals []events.Event
		for category, limits := range s.ledger.Config().Categories {
			room[category] = limits.MaxRetained - st.Active(category)
		}
		items = nil
		moves := moves{st, r.Caller.Worktree, map[events.Key]bool{}}
		for i, offer := range offers {
			switch record, notes := offer.Body.Record, offer.Body.Notes; {
			case results[i].Reason != "":
			case st.Imported(record, notes):
				results[i].Status = api.StatusUnchanged
			case st.ErasedItem(notes), st.ErasedItem(wholeOf(notes)), hasErasedID(st, record) && len(st.Match(record, notes).Source) == 0:
				results[i].Reason = "it, or a memory with its id, was erased here"
			default:
				offer.Key = moves.claim(record, notes)
				restorations = append(restorations, reopen(st, cmd, &offer)...)
				items, proposals = append(items, i), append(proposals, offer)
			}
		}
		return append(restorations, proposals...), nil
	})
	if err != nil {
		return results, err
	}
	proposals := written[len(written)-len(items):]
	if len(proposals) == 0 {
		return results, supersede(ctx, target, cmd, r.Items, warn)
	}
	answers, err := target.answers(ctx, proposals)
	if err != nil {
		return nil, err
	}

	target.Read(func(st *state.State) {
		for n, i := range items {
			e := answers[proposals[n].ID]
			describeImport(&results[i], &e, st.Memory(e.Key))
			if restored[e.Key] {
				results[i].Status, results[i].Reason = api.StatusCreated, ""
			}
			if e.Type == events.MemoryCreated && e.Body.Record.Status == events.StatusActive {
				room[e.Body.Record.Category]--
			}
		}
	})
	if err := supersede(ctx, target, cmd, r.Items, warn); err != nil {
		return nil, err
	}
	s.warnOfWindows(room, warn)
	if !r.DryRun && r.Caller.Actor.Kind == events.ActorAgent {
		s.ledger.Tell(dialects.Profile(r.Caller.Actor.Client).Agent + ` imported memories. See "daybook audit --actor import".`)
	}
	if err := s.ledger.ViewError(); err != nil {
		warn("the journal has the import, but the files do not: " + err.Error())
	}
	return results, nil
}

// prepare makes each item a proposal, or gives the reason why it cannot be one. The search for secrets
// is much of an import's work, so it runs on all cores and before the ledger is held.
func (s *Importer) prepare(cmd events.Command, items []api.Portable) ([]events.Event, []api.Imported) {
	offers, results := make([]events.Event, len(items)), make([]api.Imported, len(items))
	categories := s.ledger.Config().Categories
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		workers.Go(func() error {
			var e events.Event
			err := panics.Catch(s.log, "import", func() (err error) { e, err = proposeImport(cmd, item); return err })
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

// proposeImport redacts before it tidies: a secret that was cut to fit would no longer be recognised.
func proposeImport(cmd events.Command, item api.Portable) (events.Event, error) {
	cmd.Reason = "imported from " + item.Notes.Source
	e := cmd.Propose(item.Record, item.Notes, events.Proposal{})
	if item.Record.Category == events.CategorySessionSummary { // of another session, on whatever branch
		e.Body.Notes, e.Body.Origin = item.Notes, events.Origin{}
	}
	redacted := secrets.Redact(&e)
	e.Body.Redacted = redacted
	if e.Body.Record.UpdatedAt == "" {
		e.Body.Record.Fit()
	}
	return e, e.Body.Record.Tidy()
}

// describeImport says what an answer did with an item. m is the memory that it concerns, or nil.
func describeImport(result *api.Imported, answer *events.Event, m *events.Memory) {
	result.Redacted = answer.Body.Redacted
	if m != nil {
		result.ID, result.Category = m.Record.ID, m.Record.Category
	}
	switch {
	case answer.Type == events.MemoryCreated:
		result.Status = api.StatusCreated
	case answer.Type.IsRevision(), answer.Type == events.MemoryCued:
		result.Status = api.StatusUpdated
	case answer.Type == events.MemoryDuplicate:
		result.Reason = result.ID + " " + answer.Body.Reason
	default:
		result.Reason = answer.Body.Reason
	}
}

// warnOfWindows names the categories in which enforce retires memories to make room for imported ones.
func (s *Importer) warnOfWindows(room map[events.Category]int, warn func(string)) {
	for _, category := range events.Categories() {
		if limit := s.ledger.Config().Categories[category].MaxRetained; limit > 0 && room[category] < 0 {
			warn(fmt.Sprintf(`only the newest %d in %s stay active, and the others are retired; to keep more, raise categories.%s.max_retained before importing`,
				limit, category.Folder(), category))
		}
	}
}

// hasErasedID reports whether a memory was erased under the id that r would get, or that the first release gave it.
func hasErasedID(st *state.State, r *events.Record) bool {
	return st.Erased(r.Category, r.Slug(1)) || r.ID == "" && st.Erased(r.Category, r.TitleSlug())
}
