package cues

import (
	"context"
	"fmt"

	"github.com/oklog/ulid/v2"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// modelRank is the Lamport counter of a model's cues. It is the lowest, so they never replace cues that a
// teammate gave at the same time.
const modelRank = 1

// record commits the result that is waiting. If the journal does not take it, it stays for the next try.
func (w *Writer) record(ctx context.Context) error {
	r := w.Retained.unrecorded.Load()
	cmd := w.Ledger.As(events.Actor{Kind: events.ActorConsumer, Name: "cues"})
	// The answer is paid for, so it is committed even if the service is stopping.
	committed, err := w.Ledger.Write(context.WithoutCancel(ctx), func(s *state.State) ([]events.Event, error) {
		return r.events(s, cmd), nil
	})
	if err != nil {
		return err
	}
	w.Retained.unrecorded.Store(nil)
	return w.reschedule(func(s *schedule) {
		if r.err == nil {
			s.Pause = pause{}
		}
		if !r.onlyCheck && r.answered() < len(r.batch) {
			s.Failure = committed[0].Seq
		}
	})
}

// events returns the event that records the call, one for each memory that it found cues for, and the marks of
// the pairs that it disputed.
func (r *result) events(s *state.State, cmd events.Command) []events.Event {
	call := cmd.Event(events.CaptureCued)
	call.ID, call.Body.Capture, call.Body.Reason = events.ID(ulid.Make()), &r.call, r.String()
	batch := []events.Event{call}

	cmd.Cause = events.Ref{ID: call.ID, Seq: s.Seq() + 1}
	for i, part := range r.parts {
		// The cues name the wording that the model saw. If the memory has changed since, they wait for an undo.
		seen, current := r.batch[i], s.Memory(r.batch[i].Key)
		e, err := cmd.Cue(seen, part.Cues)
		if err != nil || current == nil || current.Cued && current.Record.Wording() == e.Body.Wording {
			continue
		}
		e.Key, e.Lamport = current.Key, modelRank // it may have become another memory's twin
		batch = append(batch, e)
	}
	return append(batch, r.disputes(s, cmd)...)
}

// answered returns the number of memories that the model gave valid cues for.
func (r *result) answered() (n int) {
	for _, part := range r.parts {
		if len(part.Cues) > 0 {
			n++
		}
	}
	return n
}

// String says in one line what came of the call.
func (r *result) String() string {
	if r.err != nil {
		return plain.Clip(secrets.Text(r.err.Error()), 500)
	}
	batch := plain.Count(len(r.batch), "memory", "memories")
	done := fmt.Sprintf("cues for %d of %s", r.answered(), batch)
	if r.onlyCheck {
		done = "checked " + batch + " for contradictions"
	}
	return fmt.Sprintf("%s (%s, $%.4f, %d ms)", done, r.call.Model, r.call.USD, r.call.Millis)
}
