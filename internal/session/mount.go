package session

import (
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/api/rpc"
	"daybook/internal/host"
	"daybook/internal/project"
)

// A session in a container spells the project and its home differently from the service. Its shell commands
// are judged in the service's spelling, and it hears paths in its own.

func homeMount(e *host.Event) rpc.Mount {
	return rpc.Mount{Client: e.Home, Service: os.Getenv("HOME")}
}

// servicePaths returns the function that respells the absolute paths in a session's shell command. Paths that
// come from the working directory or from variables are the service's already.
func servicePaths(e *host.Event) func(string) string {
	return func(path string) string {
		switch {
		case rpc.Within(path, e.Mount.Service):
			return path
		case rpc.Within(path, e.Mount.Client):
			return e.Mount.ServicePath(path)
		}
		return homeMount(e).ServicePath(path)
	}
}

// forSession respells the paths in a reply: the one that opens a denial, and those of memory files.
func forSession(e *host.Event, reply host.Reply) host.Reply {
	if e.Mount == (rpc.Mount{}) {
		return reply
	}
	if rpc.Within(reply.Reason, e.Mount.Service) {
		reply.Reason = e.Mount.ClientPath(reply.Reason)
	} else if e.Home != "" {
		reply.Reason = homeMount(e).ClientPath(reply.Reason)
	}
	views := filepath.Join(e.Mount.Service, project.MemoryDir)
	reply.Context = strings.ReplaceAll(reply.Context, views, e.Mount.ClientPath(views))
	return reply
}
