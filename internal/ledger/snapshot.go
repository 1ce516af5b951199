package ledger

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/lib/durable"
	"daybook/internal/lib/pack"
	"daybook/internal/lib/version"
	"daybook/journal"
	"daybook/projections/state"
	"daybook/projections/views"
)

const (
	snapshotFile = "snapshot"
	// snapshotAfter is how many events a running service lets pass before it takes a snapshot in a
	// quiet moment. It bounds what the start after a crash has to replay.
	snapshotAfter = 200
)

// A snapshot file is the length of its header (4 bytes), the header, the state, and a CRC-32 of all that.
type snapshotHeader struct {
	// Build is who wrote it. Another build may fold the same events differently, so it starts afresh.
	Build    version.Version `json:"build"`
	Head     journal.Head    `json:"head"`
	Verified []verifiedFile  `json:"verified"`

	AgentWrites agentWrites `json:"agent_writes"`
}

type verifiedFile struct {
	views.File
	Seq uint64 `json:"seq"`
}

// A Snapshot is the projections as they were when the journal had a certain head. It is only ever a
// shortcut: one that is damaged, or that is not of this journal, is discarded.
type Snapshot struct {
	snapshotHeader
	state *state.State
	err   error
}

// ReadSnapshot reads the snapshot in a journal directory. It does not need the journal, so it can run
// while that opens.
func ReadSnapshot(journalDir string) *Snapshot {
	s := new(Snapshot)
	s.err = s.read(filepath.Join(journalDir, cacheDir, snapshotFile))
	return s
}

var errOtherBuild = errors.New("another build wrote it")

func (s *Snapshot) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	end := len(data) - crc32.Size
	if end < 4 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return errors.New("its checksum is wrong")
	}
	split := min(4+int(binary.BigEndian.Uint32(data)), end)
	if err := pack.Unmarshal(data[4:split], &s.snapshotHeader); err != nil {
		return err
	}
	if s.Build != version.Current() {
		return errOtherBuild
	}
	s.state, err = state.Load(data[split:end])
	return err
}

// resume returns the snapshot's state if the journal passes through its head, else an empty one.
func (l *Ledger) resume(ctx context.Context, s *Snapshot) *state.State {
	if s.err == nil && !l.journal.Holds(ctx, s.Head) {
		s.err = errors.New("it is not of this journal")
	}
	if s.err != nil {
		if !errors.Is(s.err, fs.ErrNotExist) && !errors.Is(s.err, errOtherBuild) {
			l.log.Warn("the snapshot was discarded", "cause", s.err)
		}
		return state.New()
	}
	for _, f := range s.Verified {
		l.verified[f.Place] = verification{f.Stamp, f.Seq}
	}
	l.agentWrites = s.AgentWrites
	l.saved = saved{s.Head.Seq, len(l.verified)}
	return s.state
}

// saved is what the snapshot on disk covers.
type saved struct {
	seq      uint64
	verified int
}

// SnapshotIfDue takes a snapshot if enough has happened since the last. Writes wait for it, so it is
// for a quiet moment.
func (l *Ledger) SnapshotIfDue(ctx context.Context) {
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.state.Seq() >= l.saved.seq+snapshotAfter {
		// The files written since can now be vouched for by their stamps, which spares the next start.
		trees := l.openWorktrees()
		defer trees.close()
		main := trees.main()
		unknown := func(f *finding) bool { return main.notes.Passed[f.placeKey()] != f.contentKey() }
		_, _ = l.scanFiles(ctx, main, unknown, func([]finding) error { return nil })
		l.saveSnapshot()
	}
}

// saveSnapshot only logs a failure, which costs the next start some time and nothing else.
func (l *Ledger) saveSnapshot() {
	now, head := saved{l.state.Seq(), len(l.verified)}, l.journal.Head()
	if now == l.saved || head.Seq != now.seq || l.views.closed {
		return
	}
	if l.indexPending() != nil {
		return
	}
	if err := l.writeSnapshot(head); err != nil {
		l.log.Warn("no snapshot was written", "cause", err)
		return
	}
	l.saved = now
}

func (l *Ledger) writeSnapshot(head journal.Head) error {
	header := snapshotHeader{Build: version.Current(), Head: head, AgentWrites: l.agentWrites}
	for place, v := range l.verified {
		header.Verified = append(header.Verified, verifiedFile{File: views.File{Place: place, Stamp: v.Stamp}, Seq: v.Seq})
	}
	first, err := pack.Marshal(&header)
	if err != nil {
		return err
	}
	second, err := l.state.MarshalBinary()
	if err != nil {
		return err
	}
	data := bytes.Join([][]byte{binary.BigEndian.AppendUint32(nil, uint32(len(first))), first, second, make([]byte, crc32.Size)}, nil)
	end := len(data) - crc32.Size
	binary.BigEndian.PutUint32(data[end:], crc32.ChecksumIEEE(data[:end]))

	dir, err := durable.OpenDir(l.project.JournalDir, true, cacheDir)
	if err != nil {
		return err
	}
	defer dir.Close()
	leftovers, _ := fs.Glob(dir.FS(), ".*")
	for _, name := range leftovers { // of a service that was killed while it wrote
		_ = dir.Remove(name)
	}
	return durable.Replace(dir, snapshotFile, data)
}
