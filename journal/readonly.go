package journal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"daybook/events"
	"daybook/journal/internal/frames"
)

const (
	// headroom is the free space without which no write is tried. It is the largest event's size.
	headroom = 1 << 20
	// repairRetry is the pause between tries of a rewrite that failed although there was headroom.
	repairRetry = 30 * time.Second
)

// ErrReadOnly marks a journal that can be read but not written, and wraps the cause.
var ErrReadOnly = errors.New("the journal takes no writes")

// probe finds a full disk, a spent quota or a read-only directory by trying to write.
func (j *Journal) probe() error {
	path := filepath.Join(j.opts.Dir, "probe")
	defer os.Remove(path) //nolint:errcheck // it may never have been created
	if err := os.WriteFile(path, make([]byte, headroom), 0o600); err != nil {
		return &writeError{j.opts.Dir, errors.Unwrap(err)}
	}
	return nil
}

type writeError struct {
	dir   string
	cause error
}

func (e *writeError) Unwrap() error { return e.cause }
func (e *writeError) Error() string {
	return fmt.Sprintf("%s: %v; writing resumes by itself once that is put right", e.dir, e.cause)
}

// openReadOnly serves whatever is intact from memory, and leaves the files exactly as they are.
func (j *Journal) openReadOnly(ctx context.Context, cause error) error {
	m, _, err := j.planMerge(ctx, Head{}, Recovery{Salvage: true, By: events.Actor{Kind: events.ActorConsumer, Name: "repair"}})
	if err != nil {
		return errors.Join(cause, err)
	}
	var entries [][]byte
	found, err := m.run(ctx, func(f frames.Frame) error {
		entries = append(entries, bytes.Clone(f.Entry))
		return nil
	})
	if err != nil {
		return err
	}
	j.stream, err = openStream(ctx, j.opts, "")
	if err != nil {
		return err
	}
	j.stream.inMemory, j.head, j.repaired = entries, found.head, ""
	j.readOnly = fmt.Errorf("%w: %w", ErrReadOnly, cause)
	if _, unwritable := errors.AsType[*writeError](cause); !unwritable {
		j.retry = time.Now().Add(repairRetry)
	}
	return nil
}

// ReadOnly returns why the journal takes no writes, or nil.
func (j *Journal) ReadOnly() error { return j.readOnly }

// NeedsReopen returns a reason to close the journal and open it again, or nil: the stream has failed, or what
// made the journal read-only may have passed.
func (j *Journal) NeedsReopen() error {
	if j.readOnly == nil {
		if cause := context.Cause(j.stream.failed); cause != nil {
			return fmt.Errorf("%w: %w", ErrBroken, cause)
		}
		return nil
	}
	if _, lost := errors.AsType[lostError](j.readOnly); lost || time.Now().Before(j.retry) || j.probe() != nil {
		return nil //nolint:nilerr // the cause still holds
	}
	return j.readOnly
}
