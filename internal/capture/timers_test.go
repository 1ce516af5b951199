//go:build !windows

package capture_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/capture"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/model"
)

const (
	lag         = 300 * time.Millisecond
	rateLimited = `{"is_error":true,"api_error_status":429}`
)

// These tests let the model find no drafts once minutes have passed. In fake time JetStream now and then
// takes a minute to feed a consumer that has been idle, so dedup's answers would not come on time.

// callsAfter checks that the next model call is made after exactly d.
func (r *rig) callsAfter(d time.Duration) {
	r.t.Helper()
	before := r.calls()
	advance(d - time.Millisecond)
	assert.Equal(r.t, before, r.calls(), "too early")
	advance(time.Millisecond)
	assert.Equal(r.t, before+1, r.calls(), "when due")
}

func TestTheCooldownAndTheLastReadingEndOnTime(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("result", drafted())
		r.start()
		r.decide(spool.TurnEnd, "a")
		r.callsAfter(lag)

		advance(7 * time.Second)
		r.decide(spool.TurnEnd, "a")
		r.callsAfter(10*time.Minute - 7*time.Second)

		r.say("a", "assistant", decided)
		assert.Equal(t, []string{"a"}, r.HeldLogins())
		r.callsAfter(50*time.Minute + 7*time.Second)
		assert.NotContains(t, r.read("calls"), "key= ", "the last reading still has the session's login")
		assert.Empty(t, spool.List(r.project.JournalDir))
		assert.Empty(t, r.HeldLogins())
		assert.False(t, r.Busy())
	})
}

func TestAColdRunnerWaitsForTheRequestAndItsLastMessage(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.say("a", "user", decided)
		late := r.spool(spool.TurnEnd, "a")
		r.start()
		advance(3 * time.Second)
		late.LastMessage = "It is in WAL mode."
		r.send(late)
		advance(3 * time.Second)
		assert.Zero(t, r.calls())
		assert.True(t, r.Busy())
		r.say("a", "assistant", late.LastMessage)
		r.callsAfter(100 * time.Millisecond)
		assert.Contains(t, r.read("prompts"), late.LastMessage)

		r.logins = map[string]host.Login{"b": r.withKey("")} // the stored login, which needs no request
		r.say("b", "user", decided)
		r.spool(spool.TurnEnd, "b") // whose request never arrives
		r.start()
		r.callsAfter(10 * time.Second)
	})
}

func TestRetriesComeOnTimeAndKeepTheLoginUntilTheLast(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("result", rateLimited)
		r.start()
		r.decide(spool.SessionEnd, "a")
		r.callsAfter(lag)
		for _, pause := range []time.Duration{10 * time.Minute, time.Hour, 6 * time.Hour} {
			assert.Equal(t, []string{"a"}, r.HeldLogins())
			r.callsAfter(pause)
		}
		assert.NotContains(t, r.read("calls"), "key= ")
		assert.Empty(t, r.HeldLogins())
	})
}

func TestALoginStaysOnlyWhileARequestNeedsIt(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.logins = map[string]host.Login{"a": r.withKey(longKey), "b": r.withKey(longKey)}
		r.write("result", rateLimited)
		r.start()
		r.decide(spool.SessionEnd, "a")
		r.callsAfter(lag)

		r.start()
		r.write("result", drafted())
		r.decide(spool.SessionEnd, "b")
		r.callsAfter(lag)
		assert.Equal(t, []string{"b"}, r.HeldLogins(), "the retry of a has no other")
		advance(10 * time.Minute)
		assert.Equal(t, strings.Repeat("key="+longKey+" off=1\n", 3), r.read("calls"))
		assert.Empty(t, r.HeldLogins())

		r.ProvideLogin(r.login("terminal"))
		require.NoError(t, r.CatchUp(t.Context()))
		advance(0)
		assert.Empty(t, r.HeldLogins())
	})
}

func TestIdleWorkNeedsALiveSessionAndLeavesHalfOfTheCaps(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("shop/.claude/memory/memory-config.json", `{"capture":{"daily_calls":4}}`)
		r.write("result", drafted())
		r.idle = func(ctx context.Context, ask capture.AskFunc) bool {
			_, err := ask(ctx, model.Question{Prompt: "idle key-of-session-a"})
			assert.NoError(t, err)
			return true
		}
		r.start()
		advance(2 * time.Minute)
		assert.Zero(t, r.calls())

		r.Touch("a", r.login("a"), false)
		advance(2 * time.Minute)
		assert.Equal(t, 2, r.calls())
		assert.NotContains(t, r.read("prompts"), "key-of-session-a")

		r.decide(spool.SessionEnd, "a")
		r.callsAfter(lag)
		assert.Len(t, r.events(events.CaptureCompleted), 1)
	})
}
