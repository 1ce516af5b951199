package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"daybook/events"
	"daybook/internal/clock"
	"daybook/internal/durable"
	"daybook/journal/internal/frames"
)

// damage is what a merge found.
type damage struct {
	streamBad, backupBad int  // events that only the other copy had intact
	skipped              int  // bytes of the backup that were no frame
	forked               bool // the copies had different valid events in one place
}

func (d damage) String() string {
	var parts []string
	if d.streamBad > 0 {
		parts = append(parts, fmt.Sprintf("events restored to the stream from the backup: %d", d.streamBad))
	}
	if d.backupBad > 0 {
		parts = append(parts, fmt.Sprintf("events restored to the backup from the stream: %d", d.backupBad))
	} else if d.skipped > 0 {
		parts = append(parts, fmt.Sprintf("stray bytes removed from the backup: %d", d.skipped))
	}
	if d.forked {
		parts = append(parts, `the two copies disagreed, and the one overruled was kept with ".forked" in its name`)
	}
	return strings.Join(parts, "; ")
}

func setAsideName(path string) string { return fmt.Sprintf("%s.forked.%d", path, clock.Now().Unix()) }

// merge replaces the backup with the best of both copies, event by event. Where both have a valid
// event and they differ, the stream wins if its own chain is whole, since its ack was the commit.
func (j *Journal) merge(ctx context.Context) (found damage, err error) {
	streamWhole := true
	for _, err := range chained(j.stream.scan(ctx, 1, j.head.Seq), 1) {
		streamWhole = err == nil
	}
	err = durable.Write(j.backup.path, 0o600, func(w io.Writer) error {
		stream, backup := newSource(j.stream.scan(ctx, 1, j.head.Seq)), newSource(j.backup.frames(&found.skipped))
		defer stream.stop()
		defer backup.stop()
		if err := mergeCopies(w, stream, backup, streamWhole, j.head.Seq, &found); err != nil {
			return err
		}
		if found.forked && streamWhole {
			return os.Link(j.backup.path, setAsideName(j.backup.path))
		}
		return nil
	})
	return found, err
}

func mergeCopies(w io.Writer, stream, backup *source, streamWins bool, streamEnd uint64, found *damage) error {
	out := bufio.NewWriter(w)
	_, _ = out.WriteString(frames.Header) // Flush reports any failure
	for head := (Head{}); ; {
		s, inStream := stream.after(head)
		b, inBackup := backup.after(head)
		if err := errors.Join(stream.err, backup.err); err != nil {
			return err
		}
		if inStream && inBackup && s.Hash() != b.Hash() {
			found.forked, inStream, inBackup = true, streamWins, !streamWins
		}
		switch {
		case !inStream && !inBackup && head.Seq >= streamEnd && (backup.last <= head.Seq || found.forked):
			return out.Flush()
		case !inStream && !inBackup:
			return fmt.Errorf("event %d: %w in both the stream and the backup", head.Seq+1, events.ErrDamaged)
		case !inStream:
			s = b
			found.streamBad++
		case !inBackup:
			found.backupBad++
		}
		_, _ = out.Write(frames.Append(nil, s.frame))
		head = s.head()
	}
}

// source is one copy of the journal, read once from its start.
type source struct {
	next    func() (frames.Frame, error, bool)
	stop    func()
	current frames.Frame
	last    uint64 // the highest sequence number seen
	err     error  // a failure other than damage
}

func newSource(all iter.Seq2[frames.Frame, error]) *source {
	next, stop := iter.Pull2(all)
	return &source{next: next, stop: stop}
}

// after returns the copy's event that follows head, if it has that intact.
func (s *source) after(head Head) (placed, bool) {
	for s.current.Seq <= head.Seq {
		f, err, more := s.next()
		if !more || err != nil {
			if !isDamage(err) {
				s.err = err
			}
			return placed{}, false
		}
		s.current, s.last = f, max(s.last, f.Seq)
	}
	entry, err := place(s.current)
	if err != nil || s.current.Seq != head.Seq+1 || entry.Prev() != head.Hash {
		return placed{}, false
	}
	if _, err = entry.Header(); errors.Is(err, events.ErrNewerFormat) {
		s.err = err
	}
	return entry, err == nil
}
