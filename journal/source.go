package journal

import (
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/journal/internal/blocks"
	"daybook/journal/internal/compact"
	"daybook/journal/internal/frames"
)

// The copies of a journal, as a Fault names them.
const (
	CopyStream = "stream"
	CopyBackup = "backup"
	copyFile   = "file" // the one being recovered
)

// A replica is one copy of a journal as it is on disk. What cannot be read counts as missing.
type replica struct {
	name string
	// frames reads the copy, and counts in *stray the bytes that belong to no frame.
	frames func(stray *int) iter.Seq[frames.Frame]
}

func (j *Journal) storePath() string { return filepath.Join(j.opts.Dir, storeDir) }

func (j *Journal) streamReplica() replica {
	return replica{CopyStream, func(*int) iter.Seq[frames.Frame] { return blocks.Read(j.storePath(), streamName) }}
}

func fileReplica(name, path string) replica {
	return replica{name, func(stray *int) iter.Seq[frames.Frame] {
		return func(yield func(frames.Frame) bool) {
			f, err := os.Open(path)
			if err != nil {
				return
			}
			defer f.Close()
			r := frames.NewReader(f)
			for {
				frame, err := r.Next()
				*stray = r.Skipped
				if err != nil && !errors.Is(err, io.EOF) {
					*stray++
				}
				if err != nil || !yield(frame) {
					return
				}
			}
		}
	}}
}

// A Fault is what is wrong with one copy of the journal.
type Fault struct {
	Copy    string `json:"copy"`
	Seq     uint64 `json:"seq"`     // the first bad event
	Problem string `json:"problem"` // with that event
	Events  int    `json:"events"`  // how many are bad
}

// A source is a replica being read once, from its start.
type source struct {
	Fault
	next    func() (frames.Frame, bool)
	current frames.Frame
	stray   int

	forked   bool // it had another valid event than the one chosen
	diverged bool // it has not agreed with the chosen events since
	unerased bool // it had a body that was erased
}

func (s *source) fault(seq uint64, problem string) {
	s.Events++
	if s.Events == 1 {
		s.Seq, s.Problem = seq, problem
	}
}

// A candidate is what one source has at one sequence number.
type candidate struct {
	numberedEntry
	envelope events.Envelope
	err      error // why it cannot be used
}

var (
	errMissing     = errors.New("it is missing or unreadable")
	errBodyMissing = errors.New("its body is gone, and nothing erased it")
	errUnchained   = errors.New("it does not follow the one before")
)

// at returns the source's event at seq, which may only grow from call to call.
func (s *source) at(seq uint64) (c candidate) {
	for more := true; more && s.current.Seq < seq; {
		var f frames.Frame
		if f, more = s.next(); more {
			s.current = f
		}
	}
	if s.current.Seq != seq {
		return candidate{err: errMissing}
	}
	c.frame = s.current
	c.Entry, c.err = events.ParseEntry(s.current.Entry)
	if c.err == nil {
		c.envelope, c.err = c.Header()
	}
	if c.err == nil && s.Copy == copyFile { // we did not write it, and a replay must be able to read it
		_, c.err = compact.Open(c.Entry, seq)
	}
	return c
}
