package ops

import (
	"daybook/internal/api/rpc"
	"daybook/internal/capture"
	"daybook/internal/host"
	"daybook/internal/session"
)

// A Host is what the service needs of the adapter for a coding agent.
type Host interface {
	session.Host
	capture.Host
	// RefreshPlugin brings the files through which the host loads daybook up to this build. An empty dir
	// stands for the folder that "daybook install" writes.
	RefreshPlugin(dir string) error
	// LegacyRelay returns the operation that the hooks of earlier releases call in place of host.Relay.
	LegacyRelay(handle host.Handler) (name string, serve rpc.Handler)
}
