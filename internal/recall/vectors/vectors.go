// Package vectors keeps a vector for the meaning of each active memory, and compares texts with them.
//
// The vectors are a projection. They are computed in the background, and a file carries them over to
// the next service, so only a new wording or another model costs work. Everything here can be absent:
// without the model, or before a memory has its vector, a comparison says so and the caller uses words.
package vectors

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"

	"daybook/events"
	"daybook/internal/embedding/minilm"
	"daybook/projections/state"
)

// A Ledger is the state that the vectors follow.
type Ledger interface {
	Read(func(*state.State))
	Await(ctx context.Context, done func(*state.State) bool) error
}

// A Store holds one project's vectors. It is safe for concurrent use.
type Store struct {
	ledger Ledger
	model  modelFile
	path   string
	log    *slog.Logger
	table  func() *table // reads the file on first use
	wake   chan struct{}

	updating sync.Mutex
	waiters  atomic.Int32 // the calls of CatchUp, to which the background work gives way
	pending  atomic.Int32 // memories whose vector is being waited for
	late     atomic.Int32 // texts that were not encoded in time
}

// New returns the store of a journal directory. The model at modelPath may come and go while it is in use.
func New(l Ledger, journalDir, modelPath string, log *slog.Logger) *Store {
	s := &Store{ledger: l, log: log, path: filepath.Join(journalDir, "cache", "vectors"), wake: make(chan struct{}, 1)}
	s.model = modelFile{path: modelPath, opened: s.nudge}
	s.table = sync.OnceValue(func() *table { return readTable(s.path) })
	return s
}

// ReadOnly returns the vectors that another service saved in a journal directory. It serves only Similarity and Nearest.
func ReadOnly(journalDir string) *Store { return New(nil, journalDir, "", nil) }

// Save writes the file now, if it is behind.
func (s *Store) Save() { s.table().save(s.path) }

// Close keeps the vectors for the next service, and releases the model. Run must have returned.
func (s *Store) Close() {
	s.reconcile() // an erasure may have been the last event
	s.Save()
	s.model.close()
}

// A Probe is the meaning of a text, ready to be compared with memories.
type Probe struct{ query *minilm.Query }

// ErrOtherScript means that most of a text is in a script that the model cannot read.
var ErrOtherScript = errors.New("the model reads only the Latin alphabet")

// Probe encodes a prompt or a query. It takes bounded time, however long the text is.
func (s *Store) Probe(ctx context.Context, text string) (*Probe, error) {
	model, err := s.model.current()
	if err != nil {
		return nil, err
	}
	text = bothEnds(text)
	if !readable(text) {
		return nil, ErrOtherScript
	}
	v, err := model.Encode(ctx, text, probeTokens)
	if errors.Is(err, context.DeadlineExceeded) {
		s.late.Add(1)
	}
	if err != nil {
		s.model.failed(model, err)
		return nil, err
	}
	// The memories of one project share a subject with each other and with every prompt. Taking some of
	// their mean away leaves what is particular to this text.
	const sharedWeight = 0.55
	mean := s.table().mean()
	v.Add(&mean, -sharedWeight)
	return &Probe{v.Query()}, nil
}

// Similarity returns about the cosine between a probe and a memory, and false if the memory has no vector.
func (s *Store) Similarity(p *Probe, key events.Key) (float64, bool) {
	return s.table().similarity(p.query, key)
}

// Nearest returns up to n memories that keep admits, the most similar first.
func (s *Store) Nearest(p *Probe, n int, keep func(events.Key) bool) []events.Key {
	return s.table().nearest(p.query, n, keep)
}

// Vocabulary returns a test of whether the model knows a word. Without a model it knows none.
func (s *Store) Vocabulary() func(word string) bool {
	model, err := s.model.current()
	if err != nil {
		return func(string) bool { return false }
	}
	return model.Knows
}

// A Status says how much of recall goes by meaning.
type Status struct {
	Vectors, Pending int   // memories that have a vector, and that wait for one
	Late             int   // texts that this service could not encode in time
	Err              error // why the model is not in use
}

// Status returns the present status.
func (s *Store) Status() Status {
	_, err := s.model.current()
	return Status{Vectors: s.table().len(), Pending: int(s.pending.Load()), Late: int(s.late.Load()), Err: err}
}

// Busy reports whether vectors are being computed.
func (s *Store) Busy() bool { return s.pending.Load() > 0 }
