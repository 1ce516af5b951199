package capture

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync/atomic"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/pack"
	"daybook/projections/state"
)

// A result is what a model's calls for one request came to. It is kept from the answer until the
// journal has it, so that it is paid for once. Its text has been redacted.
type result struct {
	Request  events.ID      `json:"request"`
	Failures int            `json:"failures"` // that the request had before
	Head     uint64         `json:"head"`     // the journal's, before the model was shown any memory
	Capture  events.Capture `json:"capture"`
	Error    string         `json:"error,omitempty"`

	onDisk bool
}

// results keeps each result in memory, which outlasts a reopening of the journal, and in a file, which
// outlasts the process. Only the drafting loop uses it, but for onlyInMemory.
type results struct {
	dir          string
	byRequest    map[events.ID]result
	onlyInMemory atomic.Bool // the disk has refused a result
}

// reserve sets room for one result aside until release is called. It fails on a full disk, of which the
// journal knows only once it has failed to store something.
func (rs *results) reserve() (release func(), err error) {
	const room = 1 << 20 // the largest event
	// Not MkdirAll, which would bring back a journal directory that the user has deleted.
	if err := os.Mkdir(rs.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	path := filepath.Join(rs.dir, "reserved")
	release = func() { _ = os.Remove(path) }
	if err := os.WriteFile(path, make([]byte, room), 0o600); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (rs *results) path(request events.ID) string { return filepath.Join(rs.dir, request.String()) }

func (rs *results) keep(kept result) {
	rs.byRequest[kept.Request] = kept
	rs.save()
}

// save writes the results that have no file yet.
func (rs *results) save() {
	refused := false
	for request, kept := range rs.byRequest {
		if kept.onDisk {
			continue
		}
		data, err := pack.Marshal(&kept)
		kept.onDisk = err == nil && durable.ReplaceFile(rs.path(request), data) == nil
		rs.byRequest[request] = kept
		refused = refused || !kept.onDisk
	}
	rs.onlyInMemory.Store(refused)
}

func (rs *results) drop(request events.ID) {
	delete(rs.byRequest, request)
	_ = os.Remove(rs.path(request)) // a file that stays is dropped again at the next start
}

// load adds the results that an earlier process left, and removes any other file.
func (rs *results) load() {
	entries, _ := os.ReadDir(rs.dir) // there is none before the first call
	for _, entry := range entries {
		path := filepath.Join(rs.dir, entry.Name())
		kept := durable.ReadCache[result](path)
		if path != rs.path(kept.Request) {
			_ = os.Remove(path)
		} else if _, inMemory := rs.byRequest[kept.Request]; !inMemory {
			kept.onDisk = true
			rs.byRequest[kept.Request] = kept
		}
	}
}

// restoreResults takes over the results that the journal does not have yet.
//
// Every erasure is followed by a new Runner, so this is also where drafts from before an erasure go:
// they may repeat what was erased. Only their cost stays, as a failure that is retried like any other.
func (r *Runner) restoreResults(ctx context.Context) error {
	if r.Retained.results == nil {
		r.Retained.results = map[events.ID]result{}
	}
	r.results.dir, r.results.byRequest = filepath.Join(r.Project.JournalDir, "drafts"), r.Retained.results
	r.results.load()
	r.dropRecordedResults()
	if len(r.results.byRequest) == 0 {
		return nil
	}
	var lastErasure uint64
	for e, err := range r.Journal.Select(ctx, events.MemoryErased) {
		if err != nil {
			return err
		}
		lastErasure = e.Seq
	}
	for request, kept := range maps.Clone(r.results.byRequest) {
		if kept.Head < lastErasure {
			r.results.drop(request)
			kept.Capture.Drafts, kept.Error = nil, "its drafts were discarded, because something was erased meanwhile"
			kept.Head, kept.onDisk = lastErasure, false
			r.results.keep(kept)
		}
	}
	return nil
}

// dropRecordedResults forgets the results that the journal has, and tries again to save the others.
func (r *Runner) dropRecordedResults() {
	defer r.results.save()
	if r.Journal.ReadOnly() != nil { // it may show only a part of its events
		return
	}
	for id, kept := range r.results.byRequest {
		request, open := r.openRequest(id)
		if !open || request.Drafted.Seq != 0 || kept.Error != "" && request.Failures > kept.Failures {
			r.results.drop(id)
		}
	}
}

func (r *Runner) openRequest(id events.ID) (request state.Request, open bool) {
	r.Ledger.Read(func(s *state.State) { request, open = s.Request(id) })
	return request, open
}

// draftOnce returns the result that is kept for a request, or else drafts and keeps what was paid for.
func (r *Runner) draftOnce(ctx context.Context, request *events.Event) (events.Capture, error) {
	if kept, ok := r.results.byRequest[request.ID]; ok {
		if kept.Error != "" {
			return kept.Capture, errors.New(kept.Error)
		}
		return kept.Capture, nil
	}
	before, _ := r.openRequest(request.ID)
	kept := result{Request: request.ID, Failures: before.Failures, Head: r.Journal.Head().Seq}
	var details events.Capture
	err := catchPanic(r.Log, func() (err error) { // so that it counts as this request's failure
		details, err = r.draftRequest(ctx, request)
		return err
	})
	interrupted := err != nil && ctx.Err() != nil && details.USD == 0
	if details.Calls > 0 && !interrupted {
		kept.Capture = details
		if err != nil {
			kept.Error = err.Error()
		}
		r.results.keep(kept)
	}
	return details, err
}
