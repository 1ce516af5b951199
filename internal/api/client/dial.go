package client

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"daybook/internal/api/rpc"
	"daybook/internal/project"
)

// A service's usual socket is in the user's runtime folder, which a container does not see. So it can open a
// second one in the journal directory. It does that only on request, because a socket trips up many
// programs that copy or archive a repository.
const (
	SharedSocket = "service.sock"
	ShareFile    = "share" // asks this service and later ones for SharedSocket
)

// A link is the outcome of one try at a service's sockets.
type link struct {
	conn   *rpc.Conn // nil if none answered
	err    error     // why none did
	info   Info
	shared bool // conn is on SharedSocket
}

func dial(dir string) (l link) {
	l.info = ReadInfo(dir)
	if l.info.Serves(dir) {
		l.conn, l.err = rpc.Dial(l.info.Socket)
		if l.err == nil {
			return l
		}
	}
	err := AtSharedSocket(dir, func(address string) (err error) {
		l.conn, err = rpc.Dial(address)
		return err
	})
	if err == nil {
		return link{conn: l.conn, info: ReadInfo(dir), shared: true} // The service may be newer than the first reading.
	}
	l.err = errors.Join(l.err, err)
	return l
}

// blocked reports whether this process may not use unix sockets at all. A socket that is another user's
// gives EACCES instead.
func (l link) blocked() bool { return errors.Is(l.err, syscall.EPERM) }

// mount returns how the project's paths differ between p and the service.
func (l link) mount(p project.Project) rpc.Mount {
	apart := l.shared && l.info.apart(p.JournalDir)
	if l.info.Root == "" || l.info.Root == p.Root && !apart {
		return rpc.Mount{}
	}
	return rpc.Mount{Client: p.Root, Service: l.info.Root, Apart: apart}
}

// AtSharedSocket calls use with an address of SharedSocket in dir. An address has room for about 100 bytes,
// and on Linux a longer path is reached through the open directory.
func AtSharedSocket(dir string, use func(address string) error) error {
	const longest = 100
	address := filepath.Join(dir, SharedSocket)
	if len(address) > longest && runtime.GOOS == "linux" {
		if f, err := os.Open(dir); err == nil {
			defer f.Close()
			address = filepath.Join("/proc/self/fd", strconv.Itoa(int(f.Fd())), SharedSocket)
		}
	}
	return use(address)
}
