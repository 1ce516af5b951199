// Package rpc is how clients ask the service: one NATS request, answered by a run of frames.
//
// Requests and results are msgpack maps whose readers skip unknown fields, so an older client can use
// a newer service. The client side speaks the few protocol lines itself, because linking a NATS
// library would double the time that a hook takes to start.
package rpc

import "time"

// An Op names an operation and fixes the types of its request and its result.
type Op[Request, Result any] string

// Prefix starts the subject of every operation.
const Prefix = "daybook."

// The first byte of a reply says what the rest is.
const (
	FramePart     = 'p' // some of the result, which NATS's payload limit splits
	FrameEnd      = 'e' // the rest of the result
	FrameError    = 'x' // the operation failed; text
	FrameWarning  = 'w' // for the user's eyes; text
	FrameProgress = 'h' // the service is alive, and this is what it is doing; a Progress
)

const (
	// MaxPayload is NATS's limit on one message.
	MaxPayload = 1 << 20
	// Heartbeat is how often the service sends progress while a client waits.
	Heartbeat = 200 * time.Millisecond
)

// Progress is how far long work has come. It is zero when there is nothing to show.
type Progress struct {
	Task  string `json:"task,omitempty"`
	Done  int    `json:"done,omitempty"`
	Total int    `json:"total,omitempty"`
}

// An Error is the service's own account of why an operation failed. Asking again will not help.
type Error string

func (e Error) Error() string { return string(e) }
