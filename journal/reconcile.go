package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"daybook/events"
)

// reconcile starts the stream, and makes it and the backup hold the same events before anything is
// written. It costs two reads when they already do.
func (j *Journal) reconcile(ctx context.Context) (err error) {
	if j.needsMerge() {
		err = j.repair(ctx, false)
	}
	// The second repair rebuilds a stream whose blocks are good but which the server reads wrongly.
	for repairs := 0; err == nil; repairs++ {
		if err = j.attach(ctx); err == nil {
			j.writeCheckpoint(checkpoint{Head: j.head})
			return nil
		}
		j.detach()
		if !isDamage(err) || repairs == 2 {
			break
		}
		err = j.repair(ctx, repairs == 1)
	}
	return err
}

// needsMerge reports whether the files must be merged before the server sees them. After a crash the server
// cuts a damaged block short, which is only harmless if the backup is whole.
func (j *Journal) needsMerge() bool {
	if j.opts.Thorough || j.opts.Salvage || j.opts.Recover != "" || j.hasFlag(repairFlag) || j.hasFlag(erasureFlag) {
		return true
	}
	w := j.readCheckpoint()
	if j.backupMissedErasure(w) {
		return true
	}
	if w.closed {
		return false
	}
	var stray int
	var count uint64
	for range j.backupReplica().frames(&stray) {
		count++
	}
	return stray > 0 || count < max(w.Seq, 1)
}

// backupMissedErasure reports whether text was erased while this home's backup was out of reach. Adding the
// missing events to the backup would leave that text in it.
func (j *Journal) backupMissedErasure(w checkpoint) bool {
	head, _, err := j.backup.head()
	if err != nil || !j.returned && head.Seq >= w.Seq {
		return false
	}
	return slices.ContainsFunc(findErasures(0, j.streamReplica()).events, func(e events.Event) bool { return e.Seq >= head.Seq })
}

// attach starts the server and compares the heads.
func (j *Journal) attach(ctx context.Context) (err error) {
	j.stream, err = openStream(ctx, j.opts, j.storePath())
	if err != nil {
		return err
	}
	if err := j.findHead(ctx); err != nil {
		return err
	}
	if j.opts.Thorough {
		for _, err := range j.Read(ctx, 1) {
			if err != nil {
				return err
			}
		}
	}
	_, _, before := j.backup.head()
	if err = j.fillBackup(ctx); isDamage(err) && j.backup.err == nil {
		return err
	}
	if err == nil && errors.Is(before, fs.ErrNotExist) && !j.fresh && j.head.Seq > 0 {
		j.repaired = fmt.Sprintf("the backup was missing; its %d events were copied from the stream", j.head.Seq)
	}
	j.backupDone(err)
	return nil
}

func (j *Journal) detach() {
	if j.stream != nil {
		j.stream.close()
		j.stream = nil
	}
}

// findHead reads the last event. It returns events.ErrDamaged if the stream is known to lack any.
func (j *Journal) findHead(ctx context.Context) error {
	info, err := j.stream.Info(ctx)
	if err != nil {
		return err
	}
	j.head, j.lamport = Head{Seq: info.State.LastSeq}, 0
	if want := max(j.head.Seq, j.readCheckpoint().Seq); info.State.Msgs != want {
		return fmt.Errorf("%w: the stream has %d of its %d events", events.ErrDamaged, info.State.Msgs, want)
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

// buildStream fills a new store from the backup. The stream denies deletes, so this is the only way
// to change what it holds.
func (j *Journal) buildStream(ctx context.Context, store string) error {
	if err := os.RemoveAll(store); err != nil {
		return err
	}
	s, err := openStream(ctx, j.opts, store)
	if err != nil {
		return err
	}
	defer s.close()
	var batch []message
	for f := range j.backupReplica().frames(new(0)) {
		entry, err := parseFrame(f)
		if err != nil {
			return err
		}
		envelope, err := entry.Header()
		if err != nil {
			return err
		}
		if batch = append(batch, message{f, subjectOf(entry.Entry, envelope.Type)}); len(batch) == maxBatch {
			if err := s.publish(ctx, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return s.publish(ctx, batch)
}
