package journal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/journal/internal/frames"
)

// backupRetry is how long appends go without trying a backup that has failed.
const backupRetry = 5 * time.Second

// errForked means that the backup is neither behind the stream nor ahead of it.
var errForked = errors.New("the backup holds other events than the stream")

// backup is the continuous backup file. It is opened for each write, so that one which was deleted
// or replaced is noticed.
type backup struct {
	path   string
	size   int64 // at which it ends with the journal's head
	err    error // why it is behind
	failed time.Time
}

// head returns the file's last entry and its size.
func (b *backup) head() (Head, int64, error) {
	f, err := os.Open(b.path)
	if err != nil {
		return Head{}, 0, err
	}
	defer f.Close()
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return Head{}, 0, err
	}
	last, err := frames.Last(f, size)
	if err != nil || last.Seq == 0 {
		return Head{}, size, err
	}
	entry, err := parseFrame(last)
	return entry.head(), size, err
}

// write appends to a file that has the expected size. A failure leaves no partial frame.
func (b *backup) write(data []byte) error {
	f, err := os.OpenFile(b.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if size, err := f.Seek(0, io.SeekEnd); err != nil || size != b.size {
		return errors.Join(fmt.Errorf("%s was changed by something else", b.path), err)
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if err != nil {
		_ = f.Truncate(b.size)
		return err
	}
	b.size += int64(len(data))
	return nil
}

// extendBackup adds what was just committed. A failing backup never fails a write: it is reported,
// and catches up when it can.
func (j *Journal) extendBackup(ctx context.Context, messages []message) {
	b := &j.backup
	if b.err == nil {
		var data []byte
		for _, m := range messages {
			data = frames.Append(data, m.Frame)
		}
		if b.write(data) == nil {
			return
		}
	} else if time.Since(b.failed) < backupRetry {
		return
	}
	j.backupDone(j.fillBackup(ctx))
}

// SyncBackup brings a failing backup up to date if that is possible now.
func (j *Journal) SyncBackup(ctx context.Context) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.backup.err != nil {
		j.backupDone(j.fillBackup(ctx))
	}
}

func (j *Journal) backupDone(err error) {
	if err != nil && j.backup.err == nil {
		j.opts.Log.Error("the continuous backup is behind", "error", err)
	}
	j.backup.err, j.backup.failed = err, time.Now()
}

// fillBackup copies the events that the backup lacks at its end, starting a new file if there is none.
func (j *Journal) fillBackup(ctx context.Context) error {
	b := &j.backup
	head, size, err := b.head()
	if errors.Is(err, fs.ErrNotExist) {
		size, err = int64(len(frames.Header)), durable.WriteFile(b.path, []byte(frames.Header), 0o600)
	}
	if err != nil {
		return err
	}
	b.size = size
	if head.Seq >= j.head.Seq && head != j.head {
		return errForked
	}
	var data []byte
	for entry, err := range chained(j.stream.scan(ctx, head.Seq+1, j.head.Seq), head.Seq+1) {
		if err == nil {
			_, err = entry.Header()
		}
		if err != nil {
			return err
		}
		if entry.frame.Seq == head.Seq+1 && entry.Prev() != head.Hash {
			return errForked
		}
		if data = frames.Append(data, entry.frame); len(data) > maxBatchBytes || entry.frame.Seq == j.head.Seq {
			if err := b.write(data); err != nil {
				return err
			}
			data = data[:0]
		}
	}
	return nil
}

// isDamage tells bytes that are wrong from a file that cannot be reached.
func isDamage(err error) bool {
	return errors.Is(err, events.ErrDamaged) || errors.Is(err, frames.ErrDamaged) || errors.Is(err, errForked)
}
