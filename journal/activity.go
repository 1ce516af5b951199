package journal

import (
	"context"
	"iter"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	activityName     = "ACTIVITY"
	activitySubject  = "activity"
	maxActivityBytes = 32 << 20
)

// Activity is the stream of what happened without changing anything: recalls, scores, timings.
// It is local and bounded, is not synced to disk or backed up, and a repair empties it.
type Activity struct{ stream *stream }

// Activity opens the activity stream, and has it keep entries for maxAge. Zero bounds it by size alone.
func (j *Journal) Activity(ctx context.Context, maxAge time.Duration) (*Activity, error) {
	if j.readOnly != nil {
		return nil, j.readOnly
	}
	js, err := jetstream.New(j.stream.conn)
	if err != nil {
		return nil, err
	}
	s, err := js.Stream(ctx, activityName)
	if err != nil || s.CachedInfo().Config.MaxAge != maxAge {
		s, err = js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
			Name: activityName, Subjects: []string{activitySubject}, PersistMode: jetstream.AsyncPersistMode,
			MaxAge: maxAge, MaxBytes: maxActivityBytes, Duplicates: 100 * time.Millisecond,
		})
	}
	return &Activity{&stream{Stream: s, conn: j.stream.conn}}, err
}

// Add appends an entry without waiting for anything.
func (a *Activity) Add(entry []byte) { _ = a.stream.conn.Publish(activitySubject, entry) }

// Read returns the entries after the given position, oldest first, each with its own position.
func (a *Activity) Read(ctx context.Context, after uint64) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		info, err := a.stream.Info(ctx)
		if err != nil || info.State.Msgs == 0 || info.State.LastSeq <= after {
			return
		}
		for f, err := range a.stream.deliver(ctx, after+1, info.State.LastSeq) {
			if err != nil || !yield(f.Seq, f.Entry) {
				return
			}
		}
	}
}

// Last returns the position of the latest entry that was added.
func (a *Activity) Last(ctx context.Context) (uint64, error) {
	info, err := a.stream.Info(ctx)
	if err != nil {
		return 0, err
	}
	return info.State.LastSeq, nil
}
