package journal

import (
	"bytes"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/journal/internal/frames"
)

const witnessFile = "head"

// A witness is the last head, kept outside both copies: nothing else shows that both lost their
// ends. It is written after the commit and never synced, so it may be behind but is never ahead.
type witness struct {
	Head
	closed bool // the journal was closed cleanly
}

func (j *Journal) witnessPath() string { return filepath.Join(j.opts.Dir, witnessFile) }

// readWitness returns the zero witness for a file that is missing or torn.
func (j *Journal) readWitness() witness {
	data, _ := os.ReadFile(j.witnessPath())
	f, err := frames.Last(bytes.NewReader(data), int64(len(data)))
	if size := len(events.Hash{}); err == nil && len(f.Entry) == size+1 {
		return witness{Head{f.Seq, events.Hash(f.Entry)}, f.Entry[size] == 1}
	}
	return witness{}
}

func (j *Journal) writeWitness(w witness) {
	entry := make([]byte, len(w.Hash)+1)
	copy(entry, w.Hash[:])
	if w.closed {
		entry[len(w.Hash)] = 1
	}
	if f, err := os.OpenFile(j.witnessPath(), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = f.Write(frames.Append([]byte(frames.Header), frames.Frame{Seq: w.Seq, Entry: entry}))
		f.Close()
	}
}

// heldBy reports whether a copy passes through the witnessed head.
func (w witness) heldBy(r replica) bool {
	for f := range r.frames(new(0)) {
		if f.Seq == w.Seq {
			p, err := place(f)
			return err == nil && p.head() == w.Head
		}
	}
	return w.Seq == 0
}
