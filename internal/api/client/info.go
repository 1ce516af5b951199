package client

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"daybook/internal/api/rpc"
	"daybook/internal/lib/version"
	"daybook/internal/project"
)

// Files in the journal directory.
const (
	InfoFile = "service.json"
	LogFile  = "service.log"
)

// Info is what a service says about itself. It may be left over from one that was killed.
type Info struct {
	PID     int             `json:"pid"`
	Host    string          `json:"host"`
	Version version.Version `json:"version"`
	Socket  string          `json:"socket"`
	Dir     string          `json:"dir"`            // in a copied journal directory, that of the original
	Root    string          `json:"root,omitempty"` // of the project; the first release leaves it out
}

// ReadInfo returns the info of the last service in dir, or the zero Info.
func ReadInfo(dir string) (info Info) {
	if data, err := os.ReadFile(filepath.Join(dir, InfoFile)); err != nil || json.Unmarshal(data, &info) != nil {
		return Info{}
	}
	return info
}

// Serves reports whether the service's journal directory is dir, however each of them spells it.
func (i Info) Serves(dir string) bool { return project.SameDir(i.Dir, dir) }

// apart reports whether the service seems to run in another container or on another machine. A host's name
// can change, so this never decides whether a service is tried.
func (i Info) apart(dir string) bool {
	host, _ := os.Hostname()
	return i.Host != host || !i.Serves(dir)
}

func (i Info) silent() error {
	return fmt.Errorf("%w (process %d on %s); if it is stuck, end it, and the next command starts another", rpc.ErrSilent, i.PID, i.Host)
}

func logPath(dir string) string { return filepath.Join(dir, LogFile) }
