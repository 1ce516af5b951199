package hooks

import (
	"path/filepath"
	"strings"

	"daybook/events"
	"daybook/internal/api/hookapi"
	"daybook/projections/state"
	"daybook/projections/views"
)

// recall returns the context for a prompt: the memories that fit it, or nothing.
func (h *Handler) recall(in *hookapi.Input) string {
	cfg, prompt := h.ledger.Config(), strings.TrimSpace(in.Prompt)
	if !cfg.Retrieval.Enabled || cfg.Retrieval.MaxInject == 0 || strings.HasPrefix(prompt, "<task-notification>") {
		return ""
	}
	var hits []state.Hit
	h.ledger.Read(func(s *state.State) {
		hits = s.Recall(prompt, cfg.Retrieval.MaxInject, func(m *events.Memory) bool { return cfg.Categories[m.Record.Category].Enabled })
	})
	cards := make([]card, len(hits))
	for i, hit := range hits {
		cards[i] = card{hit.Record, h.viewPath(hit.Record, in.Cwd)}
	}
	return render(cards, contextCap)
}

// viewPath returns a path to r's view that opens from the session's directory.
func (h *Handler) viewPath(r *events.Record, cwd string) string {
	path := views.PlaceOf(r).Path()
	if root := h.ledger.Project.Root; filepath.Clean(cwd) != root {
		return filepath.Join(root, path)
	}
	return path
}
