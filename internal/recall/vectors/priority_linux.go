package vectors

import "golang.org/x/sys/unix"

func lowerThreadPriority() {
	// The lowest priority would let a busy machine hold up the garbage collector, which waits for every thread.
	const nice = 10
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), nice) // the work is still done if this is refused
}
