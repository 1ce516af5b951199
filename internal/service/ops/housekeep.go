package ops

import (
	"context"

	"daybook/internal/host"
	"daybook/internal/host/contract"
	"daybook/internal/host/setup"
)

// housekeep runs when a session starts.
func (s *Server) housekeep(ctx context.Context, e *host.Event) {
	if e.Plugin != "" {
		s.refresh(s.hosts.For(e.Host), e.Plugin)
	}
	s.ApplyLimits(ctx)
}

// refreshInstallations brings what "daybook install" wrote up to this build.
func (s *Server) refreshInstallations() {
	for _, h := range s.hosts {
		s.refresh(h, "")
	}
}

func (s *Server) refresh(h contract.Adapter, dir string) {
	build, err := setup.Current()
	if err == nil {
		err = h.Refresh(dir, build)
	}
	if err != nil {
		s.log.Error("the plugin's files could not be refreshed", "host", h.Profile().Program, "dir", dir, "error", err)
	}
}
