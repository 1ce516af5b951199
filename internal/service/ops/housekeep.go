package ops

import (
	"context"

	"daybook/internal/host/claude/plugin"
)

// housekeep runs when a session starts.
func (s *Server) housekeep(ctx context.Context, pluginRoot string) {
	if pluginRoot != "" {
		s.refreshPlugin(pluginRoot)
	}
	s.ApplyLimits(ctx)
}

func (s *Server) refreshPlugin(dir string) {
	build, err := plugin.Current()
	if err == nil {
		_, err = plugin.Refresh(dir, build)
	}
	if err != nil {
		s.log.Error("the plugin's files could not be refreshed", "dir", dir, "error", err)
	}
}
