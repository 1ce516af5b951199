package ops

import (
	"context"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/project/digest"
	"daybook/internal/recall"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

func (s *Server) importBatch(ctx context.Context, r api.ImportRequest) ([]api.Imported, error) {
	cmd, err := s.command(r.Caller)
	if err != nil {
		return nil, err
	}
	return s.importer.Import(ctx, cmd, r, func(text string) { warn(ctx, "%s", text) })
}

// export leaves out where a memory was imported from, which means nothing in another project.
func (s *Server) export(_ context.Context, among api.Selection) ([]api.Portable, error) {
	var memories []*events.Memory
	s.ledger.Read(func(st *state.State) { memories = st.Sorted(among.Has) })
	all := make([]api.Portable, len(memories))
	for i, m := range memories {
		m = secrets.Memory(m) // as a whole, since a cue may repeat the record's secret
		all[i] = api.Portable{Record: m.Record, Notes: events.Notes{Cues: m.Notes.Cues, Session: m.Notes.Session}}
	}
	return all, nil
}

func (s *Server) digest(_ context.Context, r api.DigestRequest) (rules []string, _ error) {
	var file recall.Loaded
	file.Add(digest.File, r.Text)
	cfg := s.config.Load()
	s.ledger.Read(func(st *state.State) { rules = recall.Digest(st, cfg, file) })
	return rules, nil
}
