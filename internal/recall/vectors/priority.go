package vectors

import "runtime"

// atLowPriority runs work on a thread that gives way to the user's programs, and waits for it.
func atLowPriority(work func() error) error {
	done := make(chan error)
	go func() {
		// A thread may not raise its priority again. One that stays locked ends with its goroutine.
		runtime.LockOSThread()
		lowerThreadPriority()
		done <- work()
	}()
	return <-done
}
