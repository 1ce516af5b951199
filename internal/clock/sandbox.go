//go:build sandbox

package clock

import (
	"os"
	"path/filepath"
	"time"
)

// offset lets a test move the clock of running processes. Released binaries lack this file.
func offset() time.Duration {
	text, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), ".clock-offset"))
	d, _ := time.ParseDuration(string(text))
	return d
}

func patience() time.Duration {
	d, _ := time.ParseDuration(os.Getenv("DAYBOOK_PATIENCE"))
	return d
}
