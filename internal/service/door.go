package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/version"
)

// A door is the socket, and the file that tells clients where it is.
type door struct {
	info     client.Info
	dir      os.FileInfo // of the journal directory, to notice when its path leads elsewhere
	listener net.Listener
	closing  context.CancelFunc
	bridges  sync.WaitGroup
}

func (s *service) listen(ctx context.Context) (*door, error) {
	dir := s.Project.JournalDir
	run, err := runtimeDir()
	if err != nil {
		return nil, err
	}
	if last := client.ReadInfo(dir); last.Dir == dir && filepath.Dir(last.Socket) == run {
		_ = os.Remove(last.Socket) // a killed service leaves it
	}
	host, _ := os.Hostname()
	d := &door{info: client.Info{
		PID: os.Getpid(), Host: host, Version: version.Current(), Dir: dir,
		Socket: filepath.Join(run, rand.Text()[:12]+".sock"),
	}}
	if d.dir, err = os.Stat(dir); err != nil {
		return nil, err
	}
	if _, err := s.journal.Conn().Subscribe(rpc.Prefix+"*", func(msg *nats.Msg) { s.receive(ctx, msg) }); err != nil {
		return nil, err
	}
	if err := s.journal.Conn().Flush(); err != nil {
		return nil, err
	}
	if d.listener, err = net.Listen("unix", d.info.Socket); err != nil {
		return nil, err
	}
	var open context.Context
	open, d.closing = context.WithCancel(context.WithoutCancel(ctx))
	d.bridges.Go(func() { d.accept(open, s.journal.Dial) })
	if err := d.announce(); err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

func (d *door) announce() error {
	data, err := json.Marshal(d.info)
	if err != nil {
		return err
	}
	dir, err := os.OpenRoot(d.info.Dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err = durable.Replace(dir, client.InfoFile, data); err == nil {
		return nil
	}
	// A full disk has no room for a new file, but the old one still has its block.
	f, openErr := dir.OpenFile(client.InfoFile, os.O_WRONLY, 0)
	if openErr != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}

func (d *door) accept(open context.Context, dial func() (net.Conn, error)) {
	for {
		guest, err := d.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of file descriptors, until some guests leave
			time.Sleep(10 * time.Millisecond)
			continue
		}
		d.bridges.Go(func() { bridge(open, guest, dial) })
	}
}

// bridge joins a guest to the embedded server, which has no listener of its own.
func bridge(open context.Context, guest net.Conn, dial func() (net.Conn, error)) {
	defer guest.Close()
	server, err := dial()
	if err != nil {
		return
	}
	defer server.Close()
	// A guest gets a moment to read its last reply. One that has stopped reading would otherwise
	// hold up the server's shutdown.
	defer context.AfterFunc(open, func() { _ = guest.SetDeadline(time.Now().Add(100 * time.Millisecond)) })()
	go func() { _, _ = io.Copy(guest, server); guest.Close() }()
	_, _ = io.Copy(server, guest)
}

// moved reports whether the journal directory's path no longer leads to the journal that is open.
func (d *door) moved() bool {
	now, err := os.Stat(d.info.Dir)
	return err != nil || !os.SameFile(now, d.dir)
}

// blocked reports whether something has removed the socket or the file that names it.
func (d *door) blocked() bool {
	_, err := os.Lstat(d.info.Socket)
	return err != nil || client.ReadInfo(d.info.Dir) != d.info
}

func (d *door) close() {
	_ = d.listener.Close()
	d.closing()
	d.bridges.Wait()
}

// runtimeDir returns a directory for sockets that only this user can enter.
func runtimeDir() (string, error) {
	const longest = 80 // a socket's whole path has 104 bytes on macOS
	name := fmt.Sprintf("daybook-%d", os.Getuid())
	dir := filepath.Join("/tmp", name)
	for _, base := range []string{os.TempDir(), os.Getenv("XDG_RUNTIME_DIR")} {
		if info, err := os.Stat(base); err == nil && info.IsDir() && filepath.IsAbs(base) && len(base)+len(name) < longest {
			dir = filepath.Join(base, name)
		}
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || !ownedByUser(info) {
		return "", fmt.Errorf("the socket directory %s is a symlink or belongs to another user; remove it, or set XDG_RUNTIME_DIR", dir)
	}
	return dir, os.Chmod(dir, 0o700)
}
