// Package panics turns a panic into an error, so that a bug in one piece of work does not end the process.
package panics

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Err is wrapped by the error for a panic that was caught.
var Err = errors.New("internal error")

// Catch returns what work returns. If work panics, Catch logs that with the stack and the given name of
// the work, and returns an error that wraps Err.
func Catch(log *slog.Logger, name string, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			log.Error("caught a panic", "in", name, "panic", value, "stack", string(debug.Stack()))
			err = fmt.Errorf("%w: %v", Err, value)
		}
	}()
	return work()
}
