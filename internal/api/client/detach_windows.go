package client

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach gives the service no console, so that it outlives its starter's.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
