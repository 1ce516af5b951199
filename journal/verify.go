package journal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/journal/internal/frames"
)

// A Recovery is what Open is to do beyond repair. The zero Recovery does nothing.
type Recovery struct {
	Recover string // a backup file whose events are added to the journal's
	Replace bool   // that file's events replace the journal's own, which are kept aside
	Salvage bool   // events that no copy has intact are given up, and the rest is linked anew
	By      events.Actor
}

// ErrOtherEvents means that a backup is of another journal, or that the two have gone separate ways.
var ErrOtherEvents = errors.New("the journal has other events than the backup")

// lostError is the first event that no copy has intact.
type lostError uint64

func (e lostError) Error() string {
	return fmt.Sprintf(`event %d is damaged in both the stream and its backup; "daybook recover FILE" repairs it from `+
		`an earlier backup, and "daybook verify --salvage" keeps the rest and records the gap`, uint64(e))
}

func (j *Journal) backupReplica() replica { return fileReplica(CopyBackup, j.backup.path) }

// planMerge plans the merge of the copies up to a head, or of all that they hold. It runs the merge without
// writing anything, and returns what it found.
func (j *Journal) planMerge(ctx context.Context, upTo Head, r Recovery) (merge, *merged, error) {
	w := checkpoint{Head: upTo}
	if upTo.Seq == 0 {
		w = j.readCheckpoint()
	}
	m := merge{
		replicas: []replica{j.streamReplica(), j.backupReplica()}, known: w.Seq, limit: upTo.Seq,
		salvage: r.Salvage, by: events.Command{Actor: r.By, Now: events.At(clock.Now())}, device: j.device,
	}
	var orphans []replica // their erasures also apply to an older backup
	if r.Recover != "" {
		m.replicas = append(m.replicas, fileReplica(copyFile, r.Recover))
		for _, path := range j.Orphans() {
			orphans = append(orphans, fileReplica(copyFile, path))
		}
	}
	m.erasures = findErasures(upTo.Seq, slices.Concat(m.replicas, orphans)...)
	if r.Replace {
		m.replicas, m.known = m.replicas[2:], 0
	}
	found, err := m.run(ctx, discard)
	// The stream's ack was the commit, so the stream wins a disagreement. The backup wins if the stream's
	// version would lose events or does not contain the checkpoint.
	if backup := found.sources[CopyBackup]; err == nil && backup != nil && backup.forked && (found.lost > 0 || !w.isIn(m.replicas[0])) {
		m.replicas[0], m.replicas[1] = m.replicas[1], m.replicas[0]
		found, err = m.run(ctx, discard)
	}
	if file := found.sources[copyFile]; err == nil && file != nil && file.forked {
		err = ErrOtherEvents
	}
	return m, found, err
}

// A Report is what Verify found.
type Report struct {
	Head   Head
	Faults []Fault // at most one for each copy
}

// Verify checks the hash chain and the body digests of both copies as they are on disk, up to the
// present head. It changes nothing, holds up no write, and needs little memory.
func (j *Journal) Verify(ctx context.Context) (Report, error) {
	report := Report{Head: j.Head(), Faults: []Fault{}}
	if report.Head.Seq == 0 {
		return report, nil
	}
	_, found, err := j.planMerge(ctx, report.Head, Recovery{})
	if err != nil {
		return report, err
	}
	for _, name := range []string{CopyStream, CopyBackup} {
		switch s := found.sources[name]; {
		case s.Events > 0:
			report.Faults = append(report.Faults, s.Fault)
		case s.unerased:
			report.Faults = append(report.Faults, Fault{Copy: name, Problem: "it still holds text that was erased"})
		case s.stray > 0:
			report.Faults = append(report.Faults, Fault{Copy: name, Problem: "it holds bytes that are no event"})
		}
	}
	return report, nil
}

// Find returns the head that the journal had with the given hash, if it ever had one.
func (j *Journal) Find(ctx context.Context, hash events.Hash) (Head, bool, error) {
	for entry, err := range chained(j.stream.scan(ctx, 1, j.Head().Seq), 1) {
		if err != nil || entry.Hash() == hash {
			return entry.head(), err == nil, err
		}
	}
	return Head{}, hash == events.Hash{}, nil
}

// Export writes the events up to the present head to a backup file, while appends go on.
// It replaces nothing but an earlier backup of this journal.
func (j *Journal) Export(ctx context.Context, path string) (Head, error) {
	head := j.Head()
	if info, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if err != nil {
			return head, err
		}
		if !info.Mode().IsRegular() || !j.isEarlierBackup(ctx, path) {
			return head, fmt.Errorf("%s exists and is not an earlier backup of this journal; choose another name", path)
		}
	}
	if head.Seq == 0 {
		return head, merge{}.writeFile(ctx, path)
	}
	m, _, err := j.planMerge(ctx, head, Recovery{})
	if err != nil {
		return head, err
	}
	return head, m.writeFile(ctx, path)
}

func (j *Journal) isEarlierBackup(ctx context.Context, path string) bool {
	head, _, err := (&backup{path: path}).head()
	return err == nil && j.Holds(ctx, head) && path != j.backup.path
}

// PlanRecovery returns the head that the journal would have if it were opened with r, or why it cannot be. It
// changes nothing.
func (j *Journal) PlanRecovery(ctx context.Context, r Recovery) (Head, error) {
	if err := checkBackupFile(r.Recover); err != nil {
		return Head{}, err
	}
	j.mu.Lock() // the files must not grow meanwhile
	defer j.mu.Unlock()
	_, found, err := j.planMerge(ctx, Head{}, r)
	if err != nil || r.Salvage {
		return found.head, err
	}
	if file := found.sources[copyFile]; found.lost > 0 || file.stray > 0 && file.current.Seq >= found.head.Seq {
		return Head{}, fmt.Errorf("%s is damaged at event %d; --salvage recovers the rest", r.Recover, found.head.Seq+1)
	}
	return found.head, nil
}

func checkBackupFile(path string) error {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	if header, _ := io.ReadAll(io.LimitReader(f, int64(len(frames.Header)))); string(header) != frames.Header {
		return fmt.Errorf("%s is not a backup that this daybook can read", path)
	}
	return nil
}
