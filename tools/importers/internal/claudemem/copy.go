package claudemem

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const maxFileBytes = 4 << 30

var errBusy = errors.New("claude-mem keeps writing to it; stop claude-mem, or try again")

// copyDatabase copies a database and its logs into the folder dir, as they were at one moment.
//
// Even a read-only connection creates or changes the -shm and -wal files beside a database in WAL
// mode, and one that is told not to would miss the rows that are still in the log.
func copyDatabase(ctx context.Context, path, dir string) (string, error) {
	const attempts, pause = 10, 100 * time.Millisecond
	copied := filepath.Join(dir, File)
	for attempt := 1; ; attempt++ {
		// The file only changes at a checkpoint. Between two, any state of the log goes with it.
		err := unchanged(path, func() error {
			return errors.Join(copyFile(path, copied), copyLog(path, copied, "-wal"), copyLog(path, copied, "-journal"))
		})
		if !errors.Is(err, errBusy) || attempt == attempts {
			return copied, err
		}
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case <-time.After(pause):
		}
	}
}

func copyLog(path, copied, suffix string) error {
	err := unchanged(path+suffix, func() error { return copyFile(path+suffix, copied+suffix) })
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(copied + suffix) // of an earlier attempt
	}
	return err
}

// unchanged calls read if path is a regular file within the limit, and returns errBusy if that file
// was written meanwhile.
func unchanged(path string, read func() error) error {
	before, err := os.Lstat(path)
	switch {
	case err != nil:
		return err
	case !before.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case before.Size() > maxFileBytes:
		return fmt.Errorf("%s is larger than the limit of %d GiB", filepath.Base(path), maxFileBytes>>30)
	}
	if err := read(); err != nil {
		return err
	}
	if after, err := os.Lstat(path); err != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		return errBusy
	}
	return nil
}

func copyFile(from, to string) error {
	in, err := os.OpenFile(from, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, io.LimitReader(in, maxFileBytes))
	return errors.Join(err, out.Close())
}
