package vectors

import "golang.org/x/sys/unix"

func lowerThreadPriority() {
	const thisThread, background = 3, 0x1000        // PRIO_DARWIN_THREAD and PRIO_DARWIN_BG
	_ = unix.Setpriority(thisThread, 0, background) // the work is still done if this is refused
}
