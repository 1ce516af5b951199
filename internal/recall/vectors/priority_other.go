//go:build !linux && !darwin && !windows

package vectors

// lowerThreadPriority does nothing where only a whole process has a priority.
func lowerThreadPriority() {}
