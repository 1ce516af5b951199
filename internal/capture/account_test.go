//go:build !windows

package capture_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/capture"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/transcript"
)

const longKey = "a-key-that-is-too-long-to-guess"

// captureFrom runs "daybook capture" for session a, in a terminal that has a login.
func (r *rig) captureFrom(login host.Login) api.Captured {
	person := r.Ledger.As(events.Actor{Kind: events.ActorUser})
	result, err := r.Now(r.t.Context(), person, api.CaptureRequest{Login: login, Transcripts: []string{r.path("a.jsonl")}})
	require.NoError(r.t, err)
	return result
}

func TestAHiddenLoginIsNeverReplacedByTheStoredOne(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		stored := r.withKey("")
		r.logins = map[string]host.Login{"a": stored.Hide("it has a token")}
		r.idle = func(context.Context, capture.AskFunc) bool {
			t.Error("idle work was offered the stored login")
			return false
		}
		r.start()
		r.decide(spool.TurnEnd, "a")
		advance(time.Minute)
		r.Touch("a", stored.Unchecked(), false) // the next prompt
		advance(time.Minute)
		assert.Contains(t, r.Status(t.Context()).Waiting, "it has a token")
		assert.Contains(t, r.IdleObstacle(), "it has a token")
		assert.Len(t, r.Notices.Take(10), 1)

		r.idle = nil
		r.start()
		r.Touch("b", stored, false)
		r.say("a", "user", decided)
		assert.Contains(t, r.captureFrom(stored).Status.Waiting, "capture.stored_login")
		assert.Zero(t, r.calls())

		assert.Empty(t, r.captureFrom(r.withKey("the-token")).Status.Waiting)
		assert.Equal(t, "key=the-token off=1\nkey=the-token off=1\n", r.read("calls"))
	})
}

func TestOnlyTheUserCanAllowTheStoredLogin(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		const allow = `{"capture":{"stored_login":true}}`
		r.logins = map[string]host.Login{"a": r.withKey("").Unchecked()}
		r.write("shop/.claude/memory/memory-config.json", allow)
		r.start()
		r.decide(spool.SessionEnd, "a")
		advance(2 * time.Minute)
		assert.Zero(t, r.calls())

		r.write("daybook/config.json", allow)
		advance(2 * time.Minute)
		assert.Equal(t, 1, r.calls())
		assert.Empty(t, r.Status(t.Context()).Waiting)
	})
}

func TestAfterARestartAKeyIsNotReplacedByAnother(t *testing.T) {
	for _, key := range []string{longKey, "short"} {
		withFakeTime(t, func(t *testing.T, r *rig) {
			r.logins = map[string]host.Login{"a": r.withKey(key)}
			r.write("result", rateLimited)
			r.start()
			r.decide(spool.SessionEnd, "a")
			r.callsAfter(lag)

			r.start()
			r.write("result", drafted())
			r.Touch("b", r.withKey(key+"-other"), false)
			r.Touch("c", r.withKey(""), false)
			advance(20 * time.Minute)
			assert.Equal(t, 1, r.calls())
			assert.Contains(t, r.Status(t.Context()).Waiting, "Resume that session")

			r.Touch("a", r.withKey(key).Unchecked(), false)
			advance(0)
			assert.Equal(t, "key="+key+" off=1\nkey="+key+" off=1\n", r.read("calls"))
		})
	}
}

func TestAnEarlierVersionsCaptureWaitsForAKeyIfItHadOne(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.start()
		r.say("a", "user", decided)
		size, err := transcript.Size(r.path("a.jsonl"))
		require.NoError(t, err)
		request := r.Ledger.As(events.Actor{Kind: events.ActorUser, Session: "a"}).Event(events.CaptureRequested)
		request.Body.Capture = &events.Capture{Stretch: &events.Stretch{Transcript: r.path("a.jsonl"), To: size, Login: events.Login{Mark: 7}}}
		_, err = r.Ledger.Append(t.Context(), request)
		require.NoError(t, err)

		assert.Contains(t, r.captureFrom(r.withKey("")).Status.Waiting, "Resume that session")
		assert.Zero(t, r.calls())
		assert.Empty(t, r.captureFrom(r.withKey(longKey)).Status.Waiting)
		assert.Equal(t, "key="+longKey+" off=1\n", r.read("calls"))
	})
}

func TestALimitedSubscriptionIsTriedWhenItResets(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) { // whose clock starts at the beginning of 2000
		r.write("result", `{"is_error":true,"api_error_status":429,"result":"You've hit your weekly limit · resets Jan 3, 11am (UTC)"}`)
		r.start()
		r.decide(spool.TurnEnd, "a")
		r.callsAfter(lag)
		assert.Contains(t, r.Status(t.Context()).Error, "limit was reached, and resets on Jan ")
		assert.Contains(t, r.IdleObstacle(), "resets on")

		r.write("result", drafted())
		r.callsAfter(time.Until(time.Date(2000, 1, 3, 11, 1, 0, 0, time.UTC)))
		assert.Len(t, r.events(events.CaptureCompleted), 1)
	})
}

func TestACutOrRefusedAnswerIsNotPaidForAgain(t *testing.T) {
	for reason, open := range map[string]int{"max_tokens": 1, "refusal": 0} {
		withFakeTime(t, func(t *testing.T, r *rig) {
			r.write("result", `{"total_cost_usd":0.01,"stop_reason":"`+reason+`"}`)
			r.start()
			r.decide(spool.SessionEnd, "a")
			advance(2 * time.Hour)
			assert.Equal(t, 1, r.calls())
			assert.Equal(t, open, r.Status(t.Context()).Failed)
			assert.Regexp(t, "limit of tokens|refused", r.Notices.Take(10))
		})
	}
}

func TestACaptureFollowsItsSessionIntoAWorktree(t *testing.T) {
	d := newDesk(t)
	worktree := d.Path(".claude/worktrees/feature")
	d.Run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Start")
	d.Run("git", "worktree", "add", "-b", "feature", worktree)
	d.Env = append(d.Env, "CLAUDE_PROJECT_DIR="+d.Project)
	before, after := d.home(".claude/projects/shop/a.jsonl"), d.home(".claude/projects/shop-feature/a.jsonl")
	d.Write(before, line("user", decided))
	d.set("capture.daily_calls", "0")
	d.Hook(hookapi.Input{Event: "SessionEnd", Session: "a", Transcript: before, Cwd: worktree})
	d.Run("daybook", "wait")
	require.Equal(t, 1, d.status().Capture.Pending)

	require.NoError(t, os.Mkdir(filepath.Dir(after), 0o700))
	require.NoError(t, os.Rename(before, after))
	d.set("capture.daily_calls", "10")
	d.Run("daybook", "wait")
	assert.Equal(t, sqlite, d.titles())
	assert.Contains(t, d.Run("daybook", "why", "use-sqlite-for-the-cache", "--json"), `"feature"`)
}
