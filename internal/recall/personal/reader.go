package personal

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"daybook/events"
	"daybook/internal/api/client"
	"daybook/internal/project"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/vectors"
	"daybook/projections/state"
)

// A Reader follows the bulletin of the personal store. It is safe for concurrent use.
type Reader struct {
	root string

	mu     sync.Mutex
	seen   fs.FileInfo // of the bulletin that loaded came from
	loaded contents
}

// contents is a bulletin, ready for use. Nothing changes it.
type contents struct {
	readable bool
	ranker   *rank.Ranker // nil if there is no memory
	held     []events.ID
}

// NewReader returns a Reader for the store at root, which need not exist.
func NewReader(root string) *Reader { return &Reader{root: root} }

// current costs one system call, unless the bulletin has changed.
func (r *Reader) current() contents {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch info, err := os.Stat(bulletinPath(r.root)); {
	case err != nil:
		r.seen, r.loaded = nil, contents{}
	case r.seen == nil || !sameVersion(info, r.seen):
		r.seen, r.loaded = info, load(r.root)
	}
	return r.loaded
}

func load(root string) contents {
	d, err := readBulletin(root)
	c := contents{readable: err == nil, held: d.Held}
	if len(d.Memories) == 0 {
		return c
	}
	for _, m := range d.Memories {
		m.Personal, m.Origin = true, events.Origin{} // a branch or a folder means nothing in another project
	}
	memories := frozen{state.Of(0, d.Memories)}
	c.ranker = &rank.Ranker{Ledger: memories, Vectors: vectors.ReadOnly(project.PersonalJournalDir(root))}
	return c
}

// frozen is the rank.Ledger of a state that never changes.
type frozen struct{ state *state.State }

func (f frozen) Read(use func(*state.State)) { use(f.state) }

// Ranker returns the ranker of the personal memories as they are now, or nil if there are none.
func (r *Reader) Ranker() *rank.Ranker { return r.current().ranker }

// Read calls use with the personal memories, unless there are none.
func (r *Reader) Read(use func(*state.State)) {
	if ranker := r.Ranker(); ranker != nil {
		ranker.Ledger.Read(use)
	}
}

// Waiting returns an id for each proposal that waits for the person's review, oldest first.
func (r *Reader) Waiting() []events.ID {
	return slices.SortedFunc(slices.Values(slices.Concat(r.current().held, inboxIDs(r.root))), events.ID.Compare)
}

// Lost reports whether there is a personal journal whose bulletin is missing or damaged.
func (r *Reader) Lost() bool {
	if r.current().readable {
		return false
	}
	_, err := os.Stat(filepath.Join(project.PersonalJournalDir(r.root), client.StoreDir))
	return err == nil
}
