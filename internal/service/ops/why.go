package ops

import (
	"cmp"
	"context"

	"daybook/events"
	"daybook/internal/api"
)

// why follows each revision's causes back to where it began.
func (s *Server) why(ctx context.Context, r api.WhyRequest) (api.Provenance, error) {
	m, err := s.ledger.Resolve(r.ID)
	if err != nil {
		return api.Provenance{}, err
	}
	result := api.Provenance{ID: m.Record.ID, Title: m.Record.Title}
	for i, seq := range m.Revisions {
		e, err := s.journal.Get(ctx, seq)
		if err != nil {
			return result, err
		}
		source := api.Source{
			Revision: i + 1, Seq: seq, Time: e.Time.String(), Type: e.Type, Author: e.Author(), Session: e.Author().Session,
			Branch: e.Body.Origin.Branch, Commit: e.Body.Origin.Commit, Evidence: []string{},
			CommitAuthor: e.Body.Origin.CommitAuthor, Subject: e.Body.Origin.Subject,
		}
		for e.Body.CauseSeq != 0 && e.Body.CauseSeq < e.Seq {
			cause, err := s.journal.Get(ctx, e.Body.CauseSeq)
			if err != nil || cause.ID != e.Cause || cause.Type.IsRevision() { // on another device, or another story
				break
			}
			e, source.Session = cause, cmp.Or(source.Session, cause.Actor.Session)
			addSource(&source, &e.Body)
		}
		if e.Erased && e.Type == events.CaptureDrafted { // with another memory of the same capture
			if err := s.addCapture(ctx, &source, e.Cause); err != nil {
				return result, err
			}
		}
		result.Revisions = append(result.Revisions, source)
	}
	return result, nil
}

// addCapture takes the transcript and the drafter from a capture's request and its completion.
func (s *Server) addCapture(ctx context.Context, source *api.Source, request events.ID) error {
	for e, err := range s.journal.Select(ctx, events.CaptureRequested, events.CaptureCompleted) {
		if err != nil {
			return err
		}
		if e.ID == request || e.Cause == request {
			addSource(source, &e.Body)
		}
	}
	return nil
}

func addSource(source *api.Source, b *events.Body) {
	switch {
	case b.Proposal != nil:
		source.Evidence = append([]string{}, b.Proposal.Evidence...)
	case b.Capture != nil && b.Capture.Stretch != nil:
		source.Transcript = b.Capture.Stretch.Transcript
	case b.Capture != nil:
		source.Drafter, source.Model = b.Capture.Drafter, b.Capture.Model
	}
}
