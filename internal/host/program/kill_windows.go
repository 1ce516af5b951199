package program

import "os/exec"

// killWithParent does nothing on Windows, where only the client itself is ended at its deadline.
func killWithParent(*exec.Cmd) (release func(), err error) { return func() {}, nil }
