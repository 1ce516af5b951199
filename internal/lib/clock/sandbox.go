//go:build sandbox

package clock

import (
	"os"
	"path/filepath"
	"time"
)

// now lets a test set the clock of running processes, to a time at which it stands still or to an
// offset at which it ticks on. Released binaries lack this file.
func now() time.Time {
	text, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), ".clock"))
	if stopped, err := time.Parse(time.RFC3339Nano, string(text)); err == nil {
		return stopped
	}
	offset, _ := time.ParseDuration(string(text))
	return time.Now().Add(offset)
}

func slack() time.Duration {
	d, _ := time.ParseDuration(os.Getenv("DAYBOOK_PATIENCE"))
	return d
}
