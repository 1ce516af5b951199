//go:build !windows

package program

import (
	"os/exec"
	"syscall"
)

// killWithParent puts cmd into a process group that is killed on release, or when this process dies in any
// way. The group's leader is a shell that waits for a pipe from here to close.
func killWithParent(cmd *exec.Cmd) (release func(), err error) {
	leader := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	leader.Env, leader.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	pipe, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.Cancel = pipe.Close
	return func() {
		_ = pipe.Close()
		_ = leader.Wait() // it kills itself
	}, nil
}
