package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
	"daybook/internal/lib/version"
)

// Files in the journal directory.
const (
	InfoFile = "service.json"
	LogFile  = "service.log"

	serviceLock = "service.lock" // isLocked by the service for as long as it lives
	startLock   = "start.lock"   // isLocked by the one client that is starting it
)

// Shutdown asks the service to exit. Every release keeps this operation as it is, since a newer
// binary uses it on an older service.
const Shutdown rpc.Op[struct{}, struct{}] = "stop"

// Info is what a service says about itself. It may be left over from one that was killed.
type Info struct {
	PID     int             `json:"pid"`
	Host    string          `json:"host"`
	Version version.Version `json:"version"`
	Socket  string          `json:"socket"`
	Dir     string          `json:"dir"` // in a copied journal directory, that of the original
}

// ReadInfo returns the info of the last service in dir, or the zero Info.
func ReadInfo(dir string) (info Info) {
	if data, err := os.ReadFile(filepath.Join(dir, InfoFile)); err != nil || json.Unmarshal(data, &info) != nil {
		return Info{}
	}
	return info
}

func (i Info) silent() error {
	return fmt.Errorf("%w (process %d on %s); if it is stuck, end it, and the next command starts another", rpc.ErrSilent, i.PID, i.Host)
}

// dial returns nil unless the service of dir is listening.
func dial(dir string) (*rpc.Conn, Info) {
	info := ReadInfo(dir)
	if info.Dir != dir {
		return nil, info
	}
	conn, _ := rpc.Dial(info.Socket)
	return conn, info
}

func logPath(dir string) string { return filepath.Join(dir, LogFile) }

// Lock returns the lock that makes a process the service of dir. The kernel releases it when its
// holder dies, so it is never stale.
func Lock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, serviceLock)) }

// Running reports whether any process holds the journal in dir.
func Running(dir string) bool { return isLocked(filepath.Join(dir, serviceLock)) }

func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Stop ends the service of dir, if there is one, and returns once it has let go of the journal.
// It asks over the socket and never sends a signal: the pid may be that of another host's process.
func Stop(dir string) (stopped bool, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	request, _ := pack.Marshal(struct{}{})
	for asked := 0; Running(dir); stopped = true {
		conn, info := dial(dir)
		switch {
		case conn == nil:
			err = errors.Join(info.foreign(), pause(ctx, info))
		case asked != 0 && asked != info.PID: // a busy client has started the next one already
			conn.Close()
			return true, nil
		default:
			asked = info.PID
			if _, err = conn.Call(ctx, string(Shutdown), request, rpc.Listener{}); errors.Is(err, rpc.ErrSilent) {
				return false, info.silent()
			}
			err = pause(ctx, info)
		}
		if err != nil {
			return false, err
		}
	}
	return stopped, nil
}

// foreign explains a lock whose holder cannot be reached from this host.
func (i Info) foreign() error {
	if host, _ := os.Hostname(); i.Host == "" || i.Host == host {
		return nil
	}
	return fmt.Errorf(`the journal is held by process %d on host %s; run "daybook stop" there`, i.PID, i.Host)
}

func pause(ctx context.Context, info Info) error {
	select {
	case <-time.After(2 * time.Millisecond):
		return nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		if info.PID == 0 {
			return errors.New("the service is still starting")
		}
		return info.silent()
	}
}
