package ops

import (
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/history"
)

func (s *Server) revisions(ctx context.Context, r api.RevisionsRequest) (api.RevisionLog, error) {
	const pageSize = 20
	log := api.RevisionLog{Revisions: []api.Revision{}}
	m, err := s.ledger.Resolve(r.ID)
	if err != nil {
		return log, err
	}
	seqs := m.Revisions
	if r.Before > 0 {
		n, _ := slices.BinarySearch(seqs, r.Before)
		seqs = seqs[:n]
	}
	if len(seqs) > pageSize {
		seqs = seqs[len(seqs)-pageSize:]
		log.Next = seqs[0]
	}
	undoable, err := history.Undoable(ctx, s.journal, m, seqs)
	if err != nil {
		return log, err
	}
	for _, seq := range slices.Backward(seqs) {
		e, err := s.journal.Get(ctx, seq)
		if err != nil {
			return log, err
		}
		revision, err := s.revisionOf(ctx, &e)
		if err != nil {
			return log, err
		}
		revision.Undoable = undoable[seq]
		log.Revisions = append(log.Revisions, revision)
	}
	return log, nil
}

// revisionOf pairs a revision with the record that it replaced, and any other event with its memory's
// record from just before it, so that a proposal, too, reads as a change.
func (s *Server) revisionOf(ctx context.Context, e *events.Event) (api.Revision, error) {
	revision := api.Revision{Line: s.describe(e), Record: e.Body.Record}
	m := s.ledger.Memory(e.Key)
	if m == nil {
		return revision, nil
	}
	earlier, isRevision := slices.BinarySearch(m.Revisions, e.Seq)
	if isRevision {
		revision.Number = earlier + 1
	}
	for _, seq := range slices.Backward(m.Revisions[:earlier]) {
		previous, err := s.journal.Get(ctx, seq)
		if err != nil || !isRevision || previous.ID == e.Parent {
			revision.Previous = previous.Body.Record
			return revision, err
		}
	}
	return revision, nil
}
