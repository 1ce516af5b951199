// Package client reaches a project's service, and starts it when there is none or only an older one.
//
// A call outlives the service that it began on: if the connection is lost, the same request goes to
// the next service. Writes carry an id, so that this applies them once.
//
// A service that is starting or busy is waited for. If this process cannot reach it, reads are answered from
// the journal's files, and all else gets an error that names the cause and the fix.
package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"daybook/internal/api/rpc"
	"daybook/internal/lib/pack"
	"daybook/internal/project"
)

// attempts bounds the services that one call tries, in case its request is what ends them.
const attempts = 25

// ErrNotRunning is what a passive client gets when the project has no service.
var ErrNotRunning = errors.New("the service is not running")

// errMoved means that a service has moved the journal, so its info will appear in another directory.
var errMoved = errors.New("the journal has moved")

// A Client calls one project's service. It is safe for concurrent use.
type Client struct {
	Project  project.Project
	Listener rpc.Listener
	// Passive makes a call fail with ErrNotRunning where it would start a service.
	Passive bool
}

// Call performs an operation.
func Call[Request, Result any](ctx context.Context, c Client, op rpc.Op[Request, Result], request Request) (Result, error) {
	var result Result
	var mount rpc.Mount
	data, err := c.call(ctx, string(op), func(m rpc.Mount) ([]byte, error) {
		mount = m
		respelled := request
		if r, ok := any(&respelled).(rpc.PathRequest); ok {
			if err := r.ToService(m); err != nil {
				return nil, err
			}
		}
		return pack.Marshal(respelled)
	})
	if err != nil {
		return result, err
	}
	err = pack.Unmarshal(data, &result)
	if r, ok := any(&result).(rpc.PathResult); ok {
		r.ToClient(mount)
	}
	return result, err
}

// An encoder returns a request with its paths as one service spells them.
type encoder func(rpc.Mount) ([]byte, error)

func (c Client) call(ctx context.Context, op string, encode encoder) ([]byte, error) {
	defer Keep(c.Project)()
	for attempt := 1; ; attempt++ {
		l, err := c.connect(ctx)
		if errors.Is(err, errMoved) && attempt < attempts {
			c.Project = c.Project.Current()
			continue
		}
		if cause, ok := errors.AsType[unreachable](err); ok {
			return c.callReadOnly(ctx, op, encode, cause)
		}
		if err != nil {
			return nil, err
		}
		request, err := encode(l.mount(c.Project))
		if err != nil {
			l.conn.Close()
			return nil, err
		}
		result, err := l.conn.Call(ctx, op, request, c.Listener)
		switch {
		case errors.Is(err, rpc.ErrSilent):
			return nil, l.info.silent()
		case errors.Is(err, rpc.ErrLost) && attempt == attempts:
			return nil, fmt.Errorf("%w; see %s", err, logPath(c.Project.JournalDir))
		case !errors.Is(err, rpc.ErrLost):
			return result, err
		}
		time.Sleep(time.Duration(attempt) * 2 * time.Millisecond)
	}
}

func (c Client) checkMoved() error {
	if c.Project.Current().JournalDir != c.Project.JournalDir {
		return errMoved
	}
	return nil
}
