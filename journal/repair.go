package journal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/durable"
	"daybook/journal/internal/frames"
)

// In the journal directory.
const (
	repairFlag  = "mending" // flags that the copies must be merged before they are used
	erasureFlag = "erasing" // flags the same, and that keptDir must then be removed
	keptDir     = "kept"    // old copies that had events which the journal no longer has
)

// stagingExt, after a backup's path, names the folder in which its replacement is built.
const stagingExt = ".new"

func (j *Journal) setFlag(name string) error {
	return durable.WriteFile(filepath.Join(j.opts.Dir, name), nil, 0o600)
}

func (j *Journal) hasFlag(name string) bool {
	_, err := os.Lstat(filepath.Join(j.opts.Dir, name))
	return err == nil
}

// repair replaces both copies with their merge. No server may be running. Each copy is replaced whole, the
// backup first, so a crash at any point leaves every event in one or the other.
func (j *Journal) repair(ctx context.Context, rebuild bool) error {
	m, found, err := j.planMerge(ctx, Head{}, j.recovery)
	if err != nil {
		return err
	}
	if found.lost > 0 && !m.salvage {
		return errors.Join(lostError(found.firstLost), j.setFlag(repairFlag))
	}
	stream, backup := found.sources[CopyStream], found.sources[CopyBackup]
	replaced := stream == nil
	if replaced {
		stream, backup = &source{forked: true}, &source{forked: true}
	}
	erasing := j.hasFlag(erasureFlag) || stream.unerased
	rebuild = rebuild || stream.Events > 0 || stream.unerased || found.repeatedErasures > 0 || replaced
	kept := ""
	if !erasing && !backup.unerased && (found.lost > 0 || stream.forked || backup.forked) {
		kept = filepath.Join(j.opts.Dir, keptDir, clock.Now().UTC().Format("20060102T150405.000"))
	}

	switch {
	case erasing:
		if err = j.setFlag(erasureFlag); err == nil {
			err = j.replaceCopies(ctx, m, kept)
		}
	case rebuild:
		if err = j.setFlag(repairFlag); err == nil {
			err = j.replaceCopies(ctx, m, kept)
		}
	case backup.Events > 0 || backup.stray > 0 || backup.unerased:
		// The stream is whole, and a failing backup never stops it.
		j.backupDone(j.replaceBackup(ctx, m, kept))
		if j.backup.err != nil {
			return nil //nolint:nilerr // Backup reports it
		}
	}
	if err != nil {
		return fmt.Errorf("rewrite the journal: %w", err)
	}
	if j.returned && !backup.forked {
		backup = &source{} // it was behind, which is no damage
	}
	if !j.fresh && (j.recovery.Recover == "" || found.lost > 0) {
		j.repaired = strings.TrimPrefix(j.repaired+describe(found, stream, backup, kept), "; ")
	}
	j.recovery = Recovery{}
	if erasing {
		if err := os.RemoveAll(filepath.Join(j.opts.Dir, keptDir)); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(filepath.Join(j.opts.Dir, repairFlag)), os.RemoveAll(filepath.Join(j.opts.Dir, erasureFlag)))
}

func (j *Journal) replaceCopies(ctx context.Context, m merge, kept string) error {
	if err := j.replaceBackup(ctx, m, kept); err != nil {
		return err
	}
	head, _, err := j.backup.head() // events that a merge adds differ from run to run
	if err != nil {
		return err
	}
	j.writeCheckpoint(checkpoint{Head: head})
	store, built := j.storePath(), j.storePath()+".new"
	if err := j.buildStream(ctx, built); err != nil {
		return errors.Join(err, os.RemoveAll(built))
	}
	if kept != "" {
		if err := os.Rename(store, filepath.Join(kept, storeDir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.RemoveAll(store); err != nil {
		return err
	}
	return errors.Join(os.Rename(built, store), durable.SyncDir(j.opts.Dir))
}

// replaceBackup builds the new file in a folder of its own, so that the next run can remove whatever a killed
// run left.
func (j *Journal) replaceBackup(ctx context.Context, m merge, kept string) error {
	staging := j.backup.path + stagingExt
	built := filepath.Join(staging, "backup")
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging) //nolint:errcheck // the next run removes it
	if err := m.writeFile(ctx, built); err != nil {
		return err
	}
	if kept != "" {
		if err := keep(j.backup.path, filepath.Join(kept, "backup"+backupExt)); err != nil {
			return err
		}
	}
	return errors.Join(os.Rename(built, j.backup.path), durable.SyncDir(j.opts.BackupDir))
}

func (m merge) writeFile(ctx context.Context, path string) error {
	return durable.Write(path, 0o600, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		_, _ = out.WriteString(frames.Header) // Flush reports any failure
		found, err := m.run(ctx, func(f frames.Frame) error {
			_, err := out.Write(frames.Append(out.AvailableBuffer(), f))
			return err
		})
		if err == nil && found.lost > 0 && !m.salvage {
			err = lostError(found.firstLost)
		}
		return errors.Join(err, out.Flush())
	})
}

func keep(from, to string) error {
	f, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(filepath.Dir(to), 0o700)
	} else if err != nil {
		return err
	}
	defer f.Close()
	return durable.Write(to, 0o600, func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}

// describe returns a clause for each thing that a repair did, each after a semicolon.
func describe(found *merged, stream, backup *source, kept string) (text string) {
	for _, s := range []*source{stream, backup} {
		if n := s.Events - found.lost; n > 0 {
			text += fmt.Sprintf("; events restored to the %s from the other copy: %d, the first being event %d", s.Copy, n, s.Seq)
		}
	}
	if backup.Events == 0 && backup.stray > 0 {
		text += fmt.Sprintf("; stray bytes removed from the backup: %d", backup.stray)
	}
	if found.lost > 0 {
		text += fmt.Sprintf("; events lost: %d, the first being event %d, each replaced by a %s event", found.lost, found.firstLost, events.JournalLost)
	}
	if kept != "" {
		text += "; the copies as they were are kept in " + kept
	}
	return text
}
