package capture_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
	"daybook/internal/host/claude/adapter"
)

// otherHost writes the same transcripts as the first, but has no client on this machine.
type otherHost struct{ adapter.Claude }

func (otherHost) Profile() host.Profile  { return host.Profile{ID: "other", Program: "other"} }
func (otherHost) CanAsk(host.Login) bool { return false }

func TestAConversationNeverGoesToAnotherHostsClient(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.say("a", "user", decided)
		_, err := spool.Put(r.project.JournalDir, spool.Trigger{
			Kind: spool.SessionEnd, Host: "other", Session: "a", Transcript: r.path("a.jsonl"), Time: time.Now().UnixNano(),
		})
		require.NoError(t, err)
		r.start()                          // as if no service had answered the hook
		r.Touch("b", r.withKey(""), false) // a session of the first host is open, on its stored login
		advance(time.Minute)

		completed := r.events(events.CaptureCompleted)
		require.Len(t, completed, 1)
		assert.Equal(t, "other", completed[0].Actor.Client)
		assert.Equal(t, "extract", completed[0].Body.Capture.Drafter)
		assert.Zero(t, r.calls())
	})
}
