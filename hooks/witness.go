package hooks

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/notice"
	"daybook/projections/state"
)

// witnessed holds the ids of agents' writes that the user has not heard of. It has none of their text,
// so a memory that is erased meanwhile is not named.
func (h *Handler) witnessed() notice.Board {
	return notice.NewBoard(filepath.Join(h.project.JournalDir, "agent-writes"), nil)
}

// Witness makes the next notice tell of those events that an agent asked for.
func (h *Handler) Witness(committed []events.Event) {
	var ids []string
	for _, e := range committed {
		if e.Actor.Kind == events.ActorAgent {
			ids = append(ids, e.ID.String())
		}
	}
	if len(ids) > 0 && h.witnessed().TryPost(strings.Join(ids, " ")) != nil {
		h.notices.Post(`Claude changed the project's memory; "daybook audit --actor agent" shows how.`)
	}
}

// agentNotice sums up what agents have written since it was last called, in one notice or none.
func (h *Handler) agentNotice(ctx context.Context) []string {
	const most, named = 1000, 5
	var outcomes []uint64
	for text := range strings.FieldsSeq(strings.Join(h.witnessed().Take(most), " ")) {
		id, _ := events.ParseID(text)
		var pending bool
		h.ledger.Read(func(s *state.State) {
			if seq, done := s.Outcome(id); done {
				outcomes = append(outcomes, seq)
			}
			pending = s.Pending(id)
		})
		if pending {
			_ = h.witnessed().TryPost(text) // it could be posted a moment ago
		}
	}
	slices.Sort(outcomes)

	var deeds []string
	for i, seq := range outcomes {
		if len(deeds) == named {
			deeds = append(deeds, "and made "+plain.Count(len(outcomes)-i, "more write", "more writes"))
			break
		}
		if e, err := h.ledger.Event(ctx, seq); err == nil && deed(&e) != "" {
			deeds = append(deeds, deed(&e))
		}
	}
	if len(deeds) == 0 {
		return nil
	}
	return []string{fmt.Sprintf(`Claude %s. See "daybook audit --actor agent --since %d".`, strings.Join(deeds, ", "), outcomes[0])}
}

// deed completes "Claude ...". It is "" for an event that changed nothing.
func deed(e *events.Event) string {
	switch {
	case e.Erased:
		return ""
	case e.Type == events.MemoryCreated:
		return "saved " + e.Body.Record.Name()
	case e.Type.IsRevision():
		return strings.TrimPrefix(string(e.Type), "memory.") + " " + e.Body.Record.Name()
	case e.Type == events.MemoryCued:
		return "gave cues to a " + e.Body.Category.Words()
	case e.Type == events.MemoryHeld:
		return `proposed a memory that waits for "daybook review"`
	case e.Body.Setting != nil:
		return "set " + e.Body.Setting.Key + " to " + plain.Clip(e.Body.Setting.Value, 40)
	}
	return ""
}
