//go:build !linux && !darwin

package claude

// startOfProcess returns nothing, since daybook cannot read another process's environment on this system.
func startOfProcess(int) (arguments, environment []string) { return nil, nil }
