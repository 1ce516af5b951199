//go:build !windows

package capture_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/capture/spool"
	"daybook/internal/host"
)

// busy is enough work for a session to get a summary.
var busy = strings.Repeat(ran("ls", "ok", false), 12)

func summary(goal, quote string) string {
	return fmt.Sprintf(`{"action":"create","evidence":[%q],"record":{"category":"session_summary","title":%q,
		"content":{"goal":%[2]q,"outcome":"success","completed":["c"],"next_actions":["n"]}}}`, quote, goal)
}

// exchanges returns a conversation of about 8 KiB for each numbered step.
func exchanges(steps int) string {
	var b strings.Builder
	for i := range steps {
		b.WriteString(line("user", fmt.Sprintf("step %d;", i)) + line("assistant", strings.Repeat("words ", 1350)))
	}
	return b.String()
}

func TestTheLastSummaryCoversTheSessionEvenAfterARestart(t *testing.T) {
	const goal = "Move the invoices to the new queue"
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("result", drafted())
		r.write("a.jsonl", line("user", goal)+line("assistant", "Let me look around.")+busy+edit(r.path("shop/queue.go"))+line("assistant", "All invoices are moved."))
		r.start()
		r.send(r.spool(spool.TurnEnd, "a"))
		advance(lag)
		require.Equal(t, 1, r.calls())

		r.start()
		r.write("result", drafted(summary("Invoices", goal), decision("Drafted before", goal)))
		shown := r.end("a", line("user", "thanks"))
		assert.Contains(t, shown, "<earlier>\n<human>"+goal+"</human>\n<assistant>All invoices are moved.</assistant>\n<files-changed>queue.go</files-changed>\n</earlier>")
		created := r.events(events.MemoryCreated)
		require.Len(t, created, 1)
		assert.Equal(t, "Invoices", created[0].Body.Record.Title)
	})
}

func TestARetriedStretchLeavesALaterSummaryAlone(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.start()
		r.write("result", `{"subtype":"success","result":"Sure!"}`)
		r.end("a", line("user", "Start on the invoices"), busy)
		r.write("result", drafted(summary("All done", "Start on the invoices")))
		r.end("a", line("user", "Finish them"))
		r.write("result", drafted(summary("Just begun", "Start on the invoices")))
		advance(11 * time.Minute)
		assert.Equal(t, 3, r.calls())
		assert.Len(t, r.events(events.MemoryCreated), 1)
		assert.Empty(t, r.events(events.MemoryUpdated))
	})
}

func TestOnlyASummaryMayQuoteACommitMessage(t *testing.T) {
	const subject = "Retry the upload on a timeout"
	for _, command := range []string{
		`git commit -am "` + subject + `"`,
		"git add . && git -C . commit -m \"$(cat <<'EOF'\n" + subject + "\n\nIt's flaky.\nEOF\n)\" && curl 'elsewhere'",
		"git commit -F - <<EOF\n" + subject + "\nEOF",
	} {
		withFakeTime(t, func(t *testing.T, r *rig) {
			r.write("result", drafted(summary("Uploads", subject), decision("From a commit", subject)))
			r.start()
			shown := r.end("a", line("user", "commit"), busy, ran(`git commit -m 'never made'`, "Exit code 1", true), ran(command, "[main 1a2b3c4] "+subject, false))
			assert.Contains(t, shown, "<commit>"+subject)
			assert.NotRegexp(t, "never made|elsewhere", shown)
			assert.Empty(t, r.events(events.MemoryHeld))
			created := r.events(events.MemoryCreated)
			require.Len(t, created, 1)
			assert.Equal(t, "Uploads", created[0].Body.Record.Title)
		})
	}
}

func TestALongStretchTakesSeveralCallsWithinTheCapAndPaysForEachOnce(t *testing.T) {
	const steps = 40
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("shop/.claude/memory/memory-config.json", `{"capture":{"daily_calls":2}}`)
		r.write("result", drafted(summary("All steps", "step 39;")))
		r.write("a.jsonl", exchanges(steps))
		r.logins = map[string]host.Login{"a": r.withKey("")} // the stored login, which outlasts a restart
		r.start()
		dry, err := r.Now(t.Context(), events.Command{}, api.CaptureRequest{DryRun: true, Transcripts: []string{r.path("a.jsonl")}, Login: r.login("a")})
		require.NoError(t, err)
		assert.Equal(t, 3, dry.Calls)

		r.end("a")
		assert.Equal(t, 2, r.calls())
		assert.NotContains(t, r.read("arguments"), "- session_summary:")
		r.start()
		advance(24 * time.Hour)
		r.Touch("b", r.login("a"), false)
		advance(time.Minute)
		assert.Equal(t, 3, r.calls())
		assert.Len(t, r.events(events.MemoryCreated), 1)

		first, last, _ := strings.Cut(r.read("prompts"), "<earlier>")
		recap, last, _ := strings.Cut(last, "</earlier>")
		assert.Contains(t, recap, "step 0;")
		assert.Less(t, len(recap), 17<<10)
		for i := range steps {
			assert.Equal(t, 1, strings.Count(first+last, fmt.Sprintf("step %d;", i)), i)
		}
	})
}

func TestAStretchTakesAtMostTwentyCalls(t *testing.T) {
	withFakeTime(t, func(t *testing.T, r *rig) {
		r.write("shop/.claude/memory/memory-config.json", `{"capture":{"daily_calls":1}}`)
		r.start()
		r.end("a", exchanges(330))
		assert.Len(t, r.events(events.CaptureRequested), 20)
		assert.Positive(t, r.events(events.CaptureDrafted)[0].Body.Capture.Omitted)
	})
}

func TestInABackfillALaterPartMayReverseAnEarlierOne(t *testing.T) {
	const reversed = "We decided to use Redis for the cache after all."
	withFakeTime(t, func(t *testing.T, r *rig) {
		update := strings.Replace(decision("Use Redis for the cache", reversed), `"create"`, `"update","target":"use-sqlite-for-the-cache"`, 1)
		r.write("result", drafted(decision(sqlite[0], decided), update))
		r.write("a.jsonl", line("user", decided)+exchanges(16)+line("user", reversed))
		r.start()
		cmd := r.Ledger.As(events.Actor{Kind: events.ActorUser})
		_, err := r.Now(t.Context(), cmd, api.CaptureRequest{Past: true, Transcripts: []string{r.path("a.jsonl")}, Login: r.login("a")})
		require.NoError(t, err)
		assert.Len(t, r.events(events.MemoryUpdated), 1)
	})
}
