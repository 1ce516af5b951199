package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/events"
)

// reconcile makes the stream and the backup hold the same events, before anything is written.
// It costs two reads when they already do. A fresh device has no backup yet.
func (j *Journal) reconcile(ctx context.Context, fresh bool) error {
	err := j.findHead(ctx)
	if err == nil && !j.opts.Thorough {
		_, _, before := j.backup.head()
		err = j.fillBackup(ctx)
		if !isDamage(err) {
			if err == nil && errors.Is(before, fs.ErrNotExist) && !fresh && j.head.Seq > 0 {
				j.repaired = fmt.Sprintf("the backup was missing; its %d events were copied from the stream", j.head.Seq)
			}
			j.backupDone(err)
			return nil
		}
	}
	if err != nil && !isDamage(err) {
		return err
	}
	return j.repair(ctx)
}

// findHead reads the last event. It returns events.ErrDamaged if the stream knows of a gap.
func (j *Journal) findHead(ctx context.Context) error {
	info, err := j.stream.Info(ctx)
	if err != nil {
		return err
	}
	j.head, j.lamport = Head{Seq: info.State.LastSeq}, 0
	if info.State.Msgs != j.head.Seq {
		return fmt.Errorf("%w: the stream has %d of its %d events", events.ErrDamaged, info.State.Msgs, j.head.Seq)
	}
	if j.head.Seq == 0 {
		return nil
	}
	last, err := j.stream.get(ctx, j.head.Seq)
	if err != nil {
		return err
	}
	envelope, err := last.Header()
	j.head, j.lamport = last.head(), envelope.Lamport
	return err
}

// repair merges the two copies into a new backup, and then rebuilds the stream from that if it was
// at fault. A crash at any point leaves every event in one copy or the other.
func (j *Journal) repair(ctx context.Context) error {
	found, err := j.merge(ctx)
	if err != nil {
		return err
	}
	if found.streamBad > 0 {
		if err := j.rebuildStream(ctx, found.forked); err != nil {
			return fmt.Errorf("rebuild the stream: %w", err)
		}
	}
	if err := j.findHead(ctx); err != nil {
		return err
	}
	j.repaired = found.String()
	j.backupDone(j.fillBackup(ctx))
	return nil
}

// rebuildStream replaces the stream, which denies deletes, with a copy of the backup. The old store
// is removed at the end, unless it holds events that the backup does not.
func (j *Journal) rebuildStream(ctx context.Context, keepOld bool) (err error) {
	j.stream.close()
	j.stream = nil
	store := filepath.Join(j.opts.Dir, storeDir)
	old := store + ".replaced"
	if keepOld {
		old = setAsideName(store)
	}
	if err := errors.Join(os.RemoveAll(old), os.Rename(store, old)); err != nil {
		return err
	}
	if j.stream, err = openStream(ctx, j.opts); err != nil {
		return err
	}
	var batch []message
	for entry, err := range chained(j.backup.frames(new(0)), 1) {
		var envelope events.Envelope
		if err == nil {
			envelope, err = entry.Header()
		}
		if err != nil {
			return err
		}
		if batch = append(batch, message{entry.frame, subject(envelope.Type)}); len(batch) == maxBatch {
			if err := j.stream.publish(ctx, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	if err := j.stream.publish(ctx, batch); err != nil || keepOld {
		return err
	}
	return os.RemoveAll(old)
}
