//go:build !linux && !darwin

package host

// StartOfProcess returns nothing, since daybook cannot read another process's environment on this system.
func StartOfProcess(int) (arguments, environment []string) { return nil, nil }

func parentOf(int) int { return 0 }
