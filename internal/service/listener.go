package service

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"

	"daybook/internal/api/client"
	"daybook/internal/api/rpc"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/owner"
	"daybook/internal/lib/version"
)

// A listener is the socket, and the file that tells clients where it is.
type listener struct {
	info    client.Info
	dir     os.FileInfo // of the journal directory, to notice when its path leads elsewhere
	root    *os.Root
	socket  net.Listener
	unshare func()
	cancel  context.CancelFunc
	proxies sync.WaitGroup
}

func (s *service) listen(ctx context.Context, log *slog.Logger) (*listener, error) {
	dir := s.Project.JournalDir
	run, err := runtimeDir()
	if err != nil {
		return nil, err
	}
	if last := client.ReadInfo(dir); last.Serves(dir) && filepath.Dir(last.Socket) == run {
		_ = os.Remove(last.Socket) // a killed service leaves it
	}
	host, _ := os.Hostname()
	l := &listener{info: client.Info{
		PID: os.Getpid(), Host: host, Version: version.Current(), Dir: dir, Root: s.Project.Root,
		Socket: filepath.Join(run, rand.Text()[:12]+".sock"),
	}}
	l.dir, err = os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if _, err := s.journal.Conn().Subscribe(rpc.Prefix+"*", func(msg *nats.Msg) { s.receive(ctx, msg) }); err != nil {
		return nil, err
	}
	if err := s.journal.Conn().Flush(); err != nil {
		return nil, err
	}
	l.root, err = os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	l.socket, err = net.Listen("unix", l.info.Socket)
	if errors.Is(err, syscall.EPERM) {
		err = client.ErrBlocked
	}
	if err != nil {
		return nil, errors.Join(err, l.root.Close())
	}
	var open context.Context
	open, l.cancel = context.WithCancel(context.WithoutCancel(ctx))
	serve := func(socket net.Listener) { l.proxies.Go(func() { l.accept(open, socket, s.journal.Dial) }) }
	serve(l.socket)
	err = l.announce()
	l.unshare = sharer{l.root, log, serve}.start()
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *listener) announce() error {
	data, err := json.Marshal(l.info)
	if err != nil {
		return err
	}
	if err = durable.Replace(l.root, client.InfoFile, data); err == nil {
		return nil
	}
	// A full disk has no room for a new file, but the old one still has its block.
	f, openErr := l.root.OpenFile(client.InfoFile, os.O_WRONLY, 0)
	if openErr != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Truncate(int64(len(data))), f.Close())
}

func (l *listener) accept(open context.Context, socket net.Listener, dial func() (net.Conn, error)) {
	for {
		clientConn, err := socket.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // out of file descriptors, until some clients leave
			time.Sleep(10 * time.Millisecond)
			continue
		}
		l.proxies.Go(func() { proxy(open, clientConn, dial) })
	}
}

// proxy joins a client to the embedded server, which has no listener of its own.
func proxy(open context.Context, clientConn net.Conn, dial func() (net.Conn, error)) {
	defer clientConn.Close()
	server, err := dial()
	if err != nil {
		return
	}
	defer server.Close()
	// A client gets a moment to read its last reply. One that has stopped reading would otherwise
	// hold up the server's shutdown.
	defer context.AfterFunc(open, func() { _ = clientConn.SetDeadline(time.Now().Add(100 * time.Millisecond)) })()
	go func() { _, _ = io.Copy(clientConn, server); clientConn.Close() }()
	_, _ = io.Copy(server, clientConn)
}

// moved reports whether the journal directory's path no longer leads to the journal that is open.
func (l *listener) moved() bool {
	now, err := os.Stat(l.info.Dir)
	return err != nil || !os.SameFile(now, l.dir)
}

// socketRemoved reports whether something has removed the socket or the file that names it.
func (l *listener) socketRemoved() bool {
	_, err := os.Lstat(l.info.Socket)
	return err != nil || client.ReadInfo(l.info.Dir) != l.info
}

func (l *listener) close() {
	_ = l.socket.Close()
	l.unshare()
	l.cancel()
	l.proxies.Wait()
	_ = l.root.Close()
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
	if !info.IsDir() || !owner.Mine(info) {
		return "", fmt.Errorf("the socket directory %s is a symlink or belongs to another user; remove it, or set XDG_RUNTIME_DIR", dir)
	}
	return dir, os.Chmod(dir, 0o700)
}
