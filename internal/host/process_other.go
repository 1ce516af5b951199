//go:build !linux && !darwin

package host

// StartOfProcess returns nothing, since daybook cannot read another process's environment on this system.
func StartOfProcess(int) (arguments, environment []string) { return nil, nil }

// ParentOf returns 0, for the same reason.
func ParentOf(int) int { return 0 }
