// Package api lists the service's operations, with their requests and results. Most results are also
// what --json prints, and any release may talk to a later one's service, so fields are only ever added.
package api

import (
	"github.com/oklog/ulid/v2"

	"daybook/events"
)

// None is a request or result without content.
type None struct{}

// A Caller is who asks for a change, and from where.
type Caller struct {
	// Request becomes the id of the first event, so a write that is sent twice is applied once.
	Request events.ID     `json:"request"`
	Actor   events.Actor  `json:"actor"`
	Origin  events.Origin `json:"origin"`
	// Worktree is where the caller's related files are.
	Worktree string `json:"worktree"`
	Reason   string `json:"reason,omitempty"`
	// Project is the root of the project from which the personal store is called.
	Project string `json:"project,omitempty"`
}

// Again returns the same caller, for a new request.
func (c Caller) Again() Caller {
	c.Request = events.ID(ulid.Make())
	return c
}
