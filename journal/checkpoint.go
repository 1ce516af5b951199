package journal

import (
	"bytes"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/journal/internal/frames"
)

const checkpointFile = "head"

// A checkpoint is the last head, kept in a file outside both copies. Without it, nothing would show that both
// copies had lost their latest events. It is written after the commit and never synced, so it may be behind
// but is never ahead.
type checkpoint struct {
	Head
	closed bool // the journal was closed cleanly
}

func (j *Journal) checkpointPath() string { return filepath.Join(j.opts.Dir, checkpointFile) }

// readCheckpoint returns the zero checkpoint for a file that is missing or torn.
func (j *Journal) readCheckpoint() checkpoint {
	data, _ := os.ReadFile(j.checkpointPath())
	f, err := frames.Last(bytes.NewReader(data), int64(len(data)))
	if size := len(events.Hash{}); err == nil && len(f.Entry) == size+1 {
		return checkpoint{Head{f.Seq, events.Hash(f.Entry)}, f.Entry[size] == 1}
	}
	return checkpoint{}
}

func (j *Journal) writeCheckpoint(w checkpoint) {
	entry := make([]byte, len(w.Hash)+1)
	copy(entry, w.Hash[:])
	if w.closed {
		entry[len(w.Hash)] = 1
	}
	if f, err := os.OpenFile(j.checkpointPath(), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = f.Write(frames.Append([]byte(frames.Header), frames.Frame{Seq: w.Seq, Entry: entry}))
		f.Close()
	}
}

// isIn reports whether a copy contains the checkpoint's head.
func (w checkpoint) isIn(r replica) bool {
	for f := range r.frames(new(0)) {
		if f.Seq == w.Seq {
			p, err := parseFrame(f)
			return err == nil && p.head() == w.Head
		}
	}
	return w.Seq == 0
}
