package vectors

import "golang.org/x/sys/windows"

var setThreadPriority = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority")

func lowerThreadPriority() {
	const backgroundBegin = 0x10000                                                     // THREAD_MODE_BACKGROUND_BEGIN
	_, _, _ = setThreadPriority.Call(uintptr(windows.CurrentThread()), backgroundBegin) // the work is still done if this is refused
}
