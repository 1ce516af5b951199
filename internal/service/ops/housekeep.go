package ops

import (
	"context"
)

// housekeep runs when a session starts.
func (s *Server) housekeep(ctx context.Context, pluginRoot string) {
	if pluginRoot != "" {
		s.refreshPlugin(pluginRoot)
	}
	s.ApplyLimits(ctx)
}

func (s *Server) refreshPlugin(dir string) {
	if err := s.host.RefreshPlugin(dir); err != nil {
		s.log.Error("the plugin's files could not be refreshed", "dir", dir, "error", err)
	}
}
