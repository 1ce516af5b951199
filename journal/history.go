package journal

import (
	"context"
	"fmt"
	"maps"

	"daybook/events"
	"daybook/journal/internal/compact"
)

const (
	// recentMemories is how many memories' histories are kept for the events that are read one at a time.
	recentMemories = 256
	// writtenMemories is how many are kept from one batch to the next, so that a long pull reads nothing back.
	writtenMemories = 1 << 14
)

// ShareHistory lets the journal store a record without the changes that an earlier event already holds. For an
// event that has a record, base returns the sequence number of a revision of the same memory, or zero. It is called
// during Append and Receive, and must not use the journal. Its answer affects only the space that an event takes.
//
// From then on, the changes of a record must not be modified once it is committed.
func (j *Journal) ShareHistory(base func(*events.Event) uint64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.base = base
}

// shrink returns the form in which an entry is stored. inBatch has the latest history of each memory that the batch
// has revised so far, and shrink adds to it. The caller holds j.mu.
func (j *Journal) shrink(ctx context.Context, entry events.Entry, e *events.Event, inBatch map[events.Key]compact.History) events.Entry {
	if j.base == nil || e.Body.Record == nil {
		return entry
	}
	history := compact.Whole(e)
	if compact.Worthwhile(e) {
		base, found := inBatch[e.Key]
		if !found {
			base, found = j.baseOf(ctx, e)
		}
		if found {
			entry, history = compact.Shrink(entry, e, base)
		}
	}
	if e.Type.IsRevision() {
		inBatch[e.Key] = history
	}
	return entry
}

// rememberWritten keeps the histories of a batch that has been committed. The caller holds j.mu.
func (j *Journal) rememberWritten(inBatch map[events.Key]compact.History) {
	if j.written == nil || len(j.written) > writtenMemories {
		j.written = map[events.Key]compact.History{}
	}
	maps.Copy(j.written, inBatch)
}

// baseOf returns the history that e may refer to. A base that cannot be read fails no write: e is then stored whole.
func (j *Journal) baseOf(ctx context.Context, e *events.Event) (compact.History, bool) {
	seq := j.base(e)
	if seq == 0 {
		return compact.History{}, false
	}
	if history := j.written[e.Key]; history.Seq() == seq {
		return history, true
	}
	entry, err := j.stream.get(ctx, seq)
	if err != nil {
		return compact.History{}, false
	}
	_, history, err := j.open(ctx, entry)
	return history, err == nil
}

// open returns the whole event of an entry that was read by itself.
func (j *Journal) open(ctx context.Context, entry numberedEntry) (events.Event, compact.History, error) {
	p, err := entry.open()
	if err != nil {
		return events.Event{}, compact.History{}, err
	}
	j.recentMu.Lock()
	defer j.recentMu.Unlock()
	if j.recent == nil {
		j.recent = compact.NewReader(j.stored, recentMemories)
	}
	return complete(ctx, j.recent, p)
}

func complete(ctx context.Context, r *compact.Reader, p compact.Partial) (events.Event, compact.History, error) {
	e, history, err := r.Complete(ctx, p)
	if err != nil {
		return events.Event{}, compact.History{}, fmt.Errorf("event %d: %w", p.Seq, err)
	}
	return e, history, nil
}

// stored is the journal's compact.Source.
func (j *Journal) stored(ctx context.Context, seq uint64) (events.Entry, error) {
	entry, err := j.stream.get(ctx, seq)
	return entry.Entry, err
}
