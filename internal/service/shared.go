package service

import (
	"context"
	"log/slog"
	"net"
	"os"
	"time"

	"daybook/internal/api/client"
)

// shareEvery is how often the service looks for a request to share it. A client waits half a second.
const shareEvery = 200 * time.Millisecond

// A sharer opens the socket in the journal directory, for clients that cannot see the usual one.
type sharer struct {
	dir   *os.Root // stays the journal directory if that is moved
	log   *slog.Logger
	serve func(net.Listener)
}

// start opens the socket now if that has been asked for, and otherwise as soon as it is. stop closes and
// removes it.
func (s sharer) start() (stop func()) {
	_ = s.dir.Remove(client.SharedSocket) // A killed service leaves it.
	socket, asked := s.listenIfAsked()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for !asked && ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-time.After(shareEvery):
				socket, asked = s.listenIfAsked()
			}
		}
	}()
	return func() {
		cancel()
		<-done
		if socket != nil {
			_ = socket.Close()
			_ = s.dir.Remove(client.SharedSocket)
		}
	}
}

// listenIfAsked only logs a failure, since some file systems have no sockets and clients can do without.
func (s sharer) listenIfAsked() (socket *net.UnixListener, asked bool) {
	if _, err := s.dir.Lstat(client.ShareFile); err != nil {
		return nil, false
	}
	err := client.AtSharedSocket(s.dir.Name(), func(address string) (err error) {
		socket, err = net.ListenUnix("unix", &net.UnixAddr{Name: address, Net: "unix"})
		return err
	})
	if err != nil {
		s.log.Warn("the service cannot be shared with a container", "cause", err)
		return nil, true
	}
	socket.SetUnlinkOnClose(false) // Its address may lead elsewhere by then.
	_ = s.dir.Chmod(client.SharedSocket, 0o600)
	s.serve(socket)
	return socket, true
}
