package history

import (
	"context"

	"daybook/events"
	"daybook/projections/state"
)

// A Scope is what an undo takes back.
type Scope struct {
	Targets Targets
	caused  map[events.ID]bool // the events that followed from the undone one
}

// Consequences returns all that followed from an event, cause by cause. Undos are not among them, or undoing
// it twice would redo it.
func Consequences(ctx context.Context, j Journal, origin events.Ref) (Scope, error) {
	s := Scope{Targets{}, map[events.ID]bool{origin.ID: true}}
	retirements := map[events.ID]events.Event{} // of what was superseded, by their causes, which follow them
	for e, err := range j.Read(ctx, origin.Seq) {
		if err != nil {
			return Scope{}, err
		}
		if e.Body.Rule == events.RuleSuperseded && !s.caused[e.Cause] {
			retirements[e.Cause] = e
		}
		if !s.caused[e.Cause] || e.Pulled() || e.Body.Rule == events.RuleUndo {
			continue
		}
		s.caused[e.ID] = true
		if retirement, ok := retirements[e.ID]; ok {
			s.Targets[retirement.Key] = append(s.Targets[retirement.Key], retirement.Seq)
		}
		if (e.Type.IsRevision() || e.Type.IsMark()) && !e.Erased && e.Type != events.MemoryCleaned {
			s.Targets[e.Key] = append(s.Targets[e.Key], e.Seq)
		}
	}
	return s, nil
}

// Withdraw returns the events that end what is unfinished in the scope, and could still become a memory: the
// captures that are open, and the drafts that are held.
func (s Scope) Withdraw(st *state.State, cmd events.Command) (batch []events.Event) {
	cmd.Rule, cmd.Reason = events.RuleUndo, "what it came from was undone"
	for _, request := range st.Requests() {
		if s.caused[request.Ref.ID] {
			cmd.Cause = request.Ref
			batch = append(batch, cmd.Event(events.CaptureCompleted))
			batch[len(batch)-1].Body.Capture = &events.Capture{}
		}
	}
	for _, held := range st.Held() {
		if s.caused[held.Ref.ID] {
			cmd.Cause = held.Ref
			batch = append(batch, cmd.Event(events.MemoryRejected))
		}
	}
	return batch
}
