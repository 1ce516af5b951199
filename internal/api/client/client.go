// Package client reaches a project's service, and starts it when there is none or only an older one.
//
// A call outlives the service that it began on: if the connection is lost, the same request goes to
// the next service. Writes carry an id, so that this applies them once.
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

// errMoved means that a service has moved the journal, so its info will appear in another directory.
var errMoved = errors.New("the journal has moved")

// A Client calls one project's service. It is safe for concurrent use.
type Client struct {
	Project  project.Project
	Listener rpc.Listener
}

// Call performs an operation.
func Call[Request, Result any](ctx context.Context, c Client, op rpc.Op[Request, Result], request Request) (Result, error) {
	var result Result
	data, err := pack.Marshal(request)
	if err != nil {
		return result, err
	}
	if data, err = c.call(ctx, string(op), data); err != nil {
		return result, err
	}
	return result, pack.Unmarshal(data, &result)
}

func (c Client) call(ctx context.Context, op string, request []byte) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		conn, info, err := c.connect(ctx)
		if errors.Is(err, errMoved) && attempt < attempts {
			c.Project = c.Project.Current()
			continue
		}
		if err != nil {
			return nil, err
		}
		result, err := conn.Call(ctx, op, request, c.Listener)
		switch {
		case errors.Is(err, rpc.ErrSilent):
			return nil, info.silent()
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
