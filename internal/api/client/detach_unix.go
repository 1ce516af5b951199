//go:build unix

package client

import (
	"os/exec"
	"syscall"
)

// detach gives the service a session of its own, so that it outlives its starter's terminal.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
