// Package ui serves the web viewer: an embedded page, and the calls by which it reaches the project's
// service, as a client like any command.
//
// It listens on loopback only, and answers only to an address that holds this run's token. The page
// is the interface; its routes may change with any release.
package ui

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"daybook/internal/project"
)

// Serve runs the viewer on a free port until ctx ends. It calls ready with the viewer's address,
// which gives whoever has it the run of the project's memory.
//
// Deprecated: It names internal types. Run "daybook ui" instead.
func Serve(ctx context.Context, p project.Project, ready func(url string) error) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("listen on loopback: %w", err)
	}
	defer func() { _ = listener.Close() }()

	routes := calls(p)
	routes.HandleFunc("GET /{file...}", servePage)
	door := gate{host: listener.Addr().String(), token: rand.Text(), inside: routes}
	server := &http.Server{Handler: door, ReadHeaderTimeout: 10 * time.Second}
	if err := ready(door.url()); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
