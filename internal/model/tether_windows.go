package model

import "os/exec"

// tether does nothing on Windows, where only the client itself is ended at its deadline.
func tether(*exec.Cmd) (release func(), err error) { return func() {}, nil }
