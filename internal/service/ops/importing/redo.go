package importing

import (
	"context"

	"daybook/events"
	"daybook/projections/state"
)

// redo restores the memories that came from some of the offered items and that an undo has retired. Unlike a
// retirement, an undo does not say that a memory is wrong. It returns their keys.
//
// Session summaries stay retired, since a restored one would count as the newest.
func (s *Importer) redo(ctx context.Context, target importTarget, cmd events.Command, offers []events.Event) (map[events.Key]bool, error) {
	restored := map[events.Key]bool{}
	_, err := target.Write(ctx, func(st *state.State) (batch []events.Event, _ error) {
		for _, offer := range offers {
			r := offer.Body.Record
			if r == nil || r.Status != events.StatusActive || r.Category == events.CategorySessionSummary {
				continue
			}
			made := st.Match(r, offer.Body.Notes).Source
			if len(made) == 0 || made[0].Record.Status != events.StatusRetired || made[0].Left.Pulled || restored[made[0].Key] {
				continue
			}
			retirement, err := s.journal.Get(ctx, made[0].Left.Seq)
			if err != nil {
				return nil, err
			}
			if retirement.Body.Rule != events.RuleUndo {
				continue
			}
			cmd.Reason = offer.Body.Reason
			e, err := cmd.Move(made[0], events.MemoryRestored)
			if err != nil {
				return nil, err
			}
			batch, restored[e.Key] = append(batch, e), true
		}
		return batch, nil
	})
	return restored, err
}
