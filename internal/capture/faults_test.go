//go:build !windows

package capture_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/internal/ledger"
	"daybook/journal"
	"daybook/projections/consumers"
)

func TestNoCallIsMadeWhileItsResultCannotBeStored(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.start()
		freeDisk := r.block("journal/drafts/reserved")
		r.decide(spool.SessionEnd, "a")
		advance(2 * time.Minute)
		assert.Equal(t, 1, r.Status(t.Context()).Pending)
		assert.Contains(t, r.Notices.Take(1)[0], "Capture waits until it can store")

		r.stop()
		freeDisk()
		allowWrites := r.block("journal/probe")
		r.start()
		r.decide(spool.SessionEnd, "b")
		advance(2 * time.Hour)
		require.ErrorIs(t, r.CatchUp(t.Context()), journal.ErrReadOnly)
		assert.Zero(t, r.calls())

		allowWrites()
		r.start()
		r.Touch("a", r.login("a"), false)
		r.Touch("b", r.login("b"), false)
		require.NoError(t, r.CatchUp(t.Context()))
		assert.Equal(t, 2, r.calls())
		assert.Len(t, r.events(events.CaptureCompleted), 2)
	})
}

// answerAndHang ends a session, and returns once the model has answered but not exited.
func (r *rig) answerAndHang() {
	r.write("hang-after", "")
	r.decide(spool.SessionEnd, "a")
	require.Eventually(r.t, func() bool { return r.read("answered") != "" }, time.Minute, 10*time.Millisecond)
}

func (r *rig) keptFiles() []string {
	files, err := filepath.Glob(r.path("journal/drafts/*"))
	require.NoError(r.t, err)
	return files
}

func TestAShutdownJustAfterTheAnswerRecordsIt(t *testing.T) {
	r := newRig(t)
	r.start()
	r.answerAndHang()
	r.stop()
	assert.Empty(t, r.keptFiles())

	r.start()
	require.NoError(t, r.CatchUp(t.Context()))
	assert.Len(t, r.events(events.MemoryCreated), 1)
	assert.Equal(t, 1, r.calls())
}

func TestAnAnswerThatTheJournalRefusedIsKeptRedactedAcrossRestarts(t *testing.T) {
	r := newRig(t)
	r.write("result", drafted(decision("Use SQLite with key-of-session-a", decided)))
	r.start()
	r.answerAndHang()
	r.Ledger.Close()
	r.stop()
	require.Len(t, r.keptFiles(), 1)
	kept, err := os.ReadFile(r.keptFiles()[0])
	require.NoError(t, err)
	assert.Contains(t, string(kept), "Use SQLite with")
	assert.NotContains(t, string(kept), "key-of-session-a")

	allowWrites := r.block("journal/probe")
	r.start()
	require.ErrorIs(t, r.CatchUp(t.Context()), journal.ErrReadOnly)
	allowWrites()
	r.start()
	require.NoError(t, r.CatchUp(t.Context()))
	assert.Len(t, r.events(events.MemoryCreated), 1)
	assert.Equal(t, 1, r.calls())
	assert.Empty(t, r.keptFiles())
}

func TestKeptDraftsDoNotOutliveAnErasure(t *testing.T) {
	r := newRig(t)
	r.start()
	person := r.Ledger.As(events.Actor{Kind: events.ActorUser})
	record, err := events.FromSentence(events.CategoryDecision, sqlite[0])
	require.NoError(t, err)
	_, err = r.Ledger.Append(t.Context(), person.Create(record, "cache", events.Notes{}))
	require.NoError(t, err)
	r.answerAndHang()
	_, err = r.Ledger.Erase(t.Context(), person, ledger.Erasing{ID: "cache"})
	require.NoError(t, err)

	r.start()
	require.NoError(t, r.CatchUp(t.Context()))
	assert.Empty(t, r.events(events.CaptureDrafted))
	assert.Empty(t, r.keptFiles())
	failures := r.events(events.CaptureFailed)
	require.Len(t, failures, 1)
	assert.Regexp(t, "erased meanwhile; next retry", failures[0].Body.Reason)
	assert.InDelta(t, 0.01, failures[0].Body.Capture.USD, 1e-9)
}

func TestInlineModeRecordsOnlyWhatTheHookCanPassOn(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("shop/.claude/memory/memory-config.json", `{"capture":{"mode":"inline"}}`)
		r.say("a", "user", decided)
		stop := func(left time.Duration) string {
			trigger := r.spool(spool.TurnEnd, "a")
			trigger.Deadline = time.Now().Add(left)
			r.send(trigger)
			defer advance(time.Second)
			return r.Inline(t.Context(), trigger)
		}
		r.start()
		assert.Empty(t, stop(-time.Millisecond), "the hook has gone")
		assert.Empty(t, stop(time.Millisecond), "the answer would come too late")
		allowWrites := r.block("journal/probe")
		r.start()
		assert.Empty(t, stop(time.Second), "the agent could not save")
		assert.Empty(t, r.events(events.CaptureRequested))

		allowWrites()
		r.start()
		assert.Contains(t, stop(time.Second), "memory tools")
		assert.Len(t, r.events(events.CaptureCompleted), 1)
		r.start()
		advance(11 * time.Minute)
		assert.Empty(t, stop(time.Second), "it has been asked")
	})
}

type noDrafts struct{}

func (noDrafts) Draft(context.Context, *events.Event) (events.Capture, error) {
	return events.Capture{}, nil
}

// The deprecated consumer takes the same steps as the Runner, and lets a test make one of them fail.
func TestAFailureIsRecordedForItsOwnRequest(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("shop/.claude/memory/memory-config.json", `{"capture":{"daily_calls":0}}`)
		r.start()
		for _, session := range []string{"bad", "good"} {
			r.decide(spool.SessionEnd, session)
			advance(time.Second)
		}
		requests := r.events(events.CaptureRequested)
		require.Len(t, requests, 2)
		var told []string
		c := consumers.Capture{
			Ledger: consumerLedger{r.Ledger, r.Options}, Drafter: noDrafts{}, Failed: func(cause string) { told = append(told, cause) },
			Get: func(ctx context.Context, seq uint64) (events.Event, error) {
				if seq == requests[0].Seq {
					return events.Event{}, errors.New("unreadable")
				}
				return r.Journal.Get(ctx, seq)
			},
		}
		require.NoError(t, c.Handle(t.Context(), requests[1:]))

		failed, completed := r.events(events.CaptureFailed), r.events(events.CaptureCompleted)
		require.Len(t, failed, 1)
		require.Len(t, completed, 1)
		assert.Equal(t, requests[0].ID, failed[0].Cause)
		assert.Equal(t, requests[1].ID, completed[0].Cause)
		assert.Equal(t, []string{"unreadable"}, told)
	})
}
