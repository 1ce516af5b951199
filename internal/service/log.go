package service

import (
	"errors"
	"os"
)

const maxLogSize = 1 << 20

// cappedLog is the path of a log that starts over when it is full, keeping one earlier file.
type cappedLog string

// Write truncates rather than renames, since the service's standard error is the same file.
func (path cappedLog) Write(line []byte) (int, error) {
	f, err := os.OpenFile(string(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > maxLogSize {
		full, _ := os.ReadFile(string(path))
		if err := errors.Join(os.WriteFile(string(path)+".1", full, 0o600), f.Truncate(0)); err != nil {
			return 0, err
		}
	}
	return f.Write(line)
}
