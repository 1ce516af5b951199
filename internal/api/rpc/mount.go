package rpc

import (
	"fmt"
	"path/filepath"
	"strings"
)

// A Mount is a project's root as a client and its service each spell it. They differ across a bind mount,
// as in a devcontainer. The zero Mount changes no path.
type Mount struct {
	Client  string `json:"client,omitempty"`
	Service string `json:"service,omitempty"`
	// Apart says that the two may share no other folder.
	Apart bool `json:"apart,omitempty"`
}

// A PathRequest is a request that holds paths. Its client has it respell them before it is sent.
type PathRequest interface{ ToService(Mount) error }

// A PathResult is a result that holds paths. Its client has it respell them once it has arrived.
type PathResult interface{ ToClient(Mount) }

// ServicePath returns the service's spelling of a client's path. One outside the project stays as it is.
func (m Mount) ServicePath(path string) string { return respell(path, m.Client, m.Service) }

// ClientPath is the reverse of ServicePath.
func (m Mount) ClientPath(path string) string { return respell(path, m.Service, m.Client) }

// Share respells the paths of files that the service is to open. It fails for one that would be another
// file over there.
func (m Mount) Share(paths ...*string) error {
	for _, path := range paths {
		if m.Apart && *path != "" && !Within(*path, m.Client) {
			return fmt.Errorf("the service runs in another container and cannot see %s; use a path inside %s, or run this where the service runs",
				*path, m.Client)
		}
		*path = m.ServicePath(*path)
	}
	return nil
}

// Worktree returns the service's spelling of a checkout, or the main one if it cannot see that.
func (m Mount) Worktree(path string) string {
	if m.Share(&path) != nil {
		return m.Service
	}
	return path
}

// respell leaves ".." alone, since what that means depends on the symlinks before it.
func respell(path, from, to string) string {
	if Within(path, from) {
		return to + path[len(from):]
	}
	return path
}

// Within reports whether path is spelled as dir or as something in it. Nothing is within an empty dir.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && dir != "" && (rest == "" || rest[0] == filepath.Separator)
}
