// Package panics turns a panic into an error, so that a bug in one piece of work does not end the process.
package panics

import (
	"fmt"
	"runtime/debug"
)

// An Error is a panic that was caught.
type Error struct {
	Value string // what panic was called with
	Stack string // of the goroutine that panicked
}

func (e *Error) Error() string { return "internal error: " + e.Value }

// Catch returns what f returns, or an *Error if f panics.
func Catch(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &Error{Value: fmt.Sprint(value), Stack: string(debug.Stack())}
		}
	}()
	return f()
}
