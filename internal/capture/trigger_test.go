//go:build !windows

package capture_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

// triagedPast returns once triage has seen the triggers of the clock's first second. It goes
// oldest first, so the model call of a later session shows that.
func (d desk) triagedPast(later string) {
	said := "This is session " + later + ". "
	d.StopClock(sandbox.Epoch.Add(2 * time.Second))
	d.say(later, line("user", said+decided))
	d.hook("SessionEnd", later)
	d.StopClock(sandbox.Epoch.Add(3 * time.Second))
	require.Eventually(d.t, func() bool { return strings.Contains(strings.Join(d.lines("prompts"), ""), said) },
		time.Minute, 20*time.Millisecond)
}

// spoolOnly leaves the trigger of a hook whose request has not reached the service.
func (d desk) spoolOnly(event string) {
	// This is the file as the first release wrote it.
	d.Write(fmt.Sprintf(".git/daybook/spool/%019d-1", sandbox.Epoch.UnixNano()), fmt.Sprintf(
		`{"event":%q,"session":"a","transcript":%q,"launch":%q,"time":%d}`, event, d.home("a.jsonl"), d.Project, sandbox.Epoch.UnixNano()))
}

func TestTheMessageThatStopAnnouncesIsWaitedFor(t *testing.T) {
	d := newDesk(t)
	d.StopClock(sandbox.Epoch)
	d.send(hookapi.Input{Event: "Stop", Session: "a", LastMessage: "Fine.\nIt is in WAL mode."})
	d.StopClock(sandbox.Epoch.Add(time.Millisecond))
	d.hook("SessionEnd", "a")
	d.triagedPast("b") // with no transcript yet
	d.say("a", line("user", decided))
	d.triagedPast("c")

	d.say("a", line("assistant", "Fine."), line("assistant", "It is in WAL mode."))
	d.Run("daybook", "wait")
	assert.Contains(t, d.Read(d.home("prompts")), "WAL mode")
	assert.Len(t, d.lines("calls"), 3, "one for each session")
}

func TestATriggerWaitsForTheLoginThatItsHookBrings(t *testing.T) {
	d := newDesk(t)
	d.say("a", line("user", decided))
	d.StopClock(sandbox.Epoch)
	d.spoolOnly("SessionEnd")
	d.triagedPast("b")

	d.Env = append(d.Env, "ANTHROPIC_API_KEY=of-this-session")
	d.hook("SessionEnd", "a")
	d.StopClock(sandbox.Epoch.Add(4 * time.Second))
	d.Run("daybook", "wait")
	assert.Equal(t, []string{"key= off=1", "key=of-this-session off=1"}, d.lines("calls"))
}

func TestAStopWhoseRequestNeverArrivesGetsTheLongestWait(t *testing.T) {
	d := newDesk(t)
	d.say("a", line("user", decided))
	d.StopClock(sandbox.Epoch.Add(time.Millisecond))
	d.spoolOnly("Stop")
	d.hook("SessionEnd", "a")
	d.triagedPast("b")

	d.say("a", line("assistant", "It is in WAL mode."))
	d.StopClock(sandbox.Epoch.Add(11 * time.Second))
	d.Run("daybook", "wait")
	assert.Contains(t, d.Read(d.home("prompts")), "WAL mode")
	assert.Len(t, d.lines("calls"), 2, "one for each session")
}

func TestATriggerThatWasReadDoesNotHoldUpTheNextService(t *testing.T) {
	d := newDesk(t)
	d.say("a", line("user", "Which store?"))
	d.StopClock(sandbox.Epoch)
	d.hook("Stop", "a")
	d.StopClock(sandbox.Epoch.Add(time.Second))
	d.Run("daybook", "wait")
	d.Run("daybook", "stop")
	d.say("a", line("user", decided))
	cmd := d.Command("daybook", "capture")
	require.NoError(t, cmd.Start())
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop() // no wait ends while the clock stands
	require.NoError(t, cmd.Wait())
	assert.Equal(t, sqlite, d.titles())
}

func TestWhatIsWrittenAfterTheLastHookIsCaptured(t *testing.T) {
	for _, event := range []string{"Stop", "SessionEnd"} {
		t.Run(event, func(t *testing.T) {
			d := newDesk(t)
			d.say("a", line("user", "Which store?"))
			d.hook(event, "a")
			d.Run("daybook", "wait")
			d.Run("daybook", "stop")
			d.say("a", line("assistant", decided))
			d.SetClock(sandbox.Epoch.Add(2 * time.Hour))
			d.Run("daybook", "wait")
			assert.Equal(t, sqlite, d.titles())
			triggers, _ := filepath.Glob(d.Path(".git/daybook/spool/0*"))
			assert.Empty(t, triggers)
		})
	}
}

func TestTheNextStopReadsOnlyWhatIsNew(t *testing.T) {
	d := newDesk(t)
	d.say("a", line("user", strings.Repeat("x", len(decided))))
	d.hook("Stop", "a")
	d.Run("daybook", "wait")
	d.Write(d.home("a.jsonl"), line("user", decided)) // a second reading of these bytes would find it
	d.end("a", line("user", "thanks"))
	assert.Empty(t, d.lines("calls"))
}

func TestStopIsAnsweredWhileADrafterHangs(t *testing.T) {
	d := newDesk(t)
	d.set("capture.timeout_seconds", "600")
	d.Write(d.home("hang"), "")
	d.say("a", line("user", decided))
	d.hook("Stop", "a")
	require.Eventually(t, func() bool { return len(d.lines("child")) == 1 }, time.Minute, 20*time.Millisecond)

	d.say("b", line("user", decided))
	d.hook("Stop", "b")
	require.Eventually(t, func() bool { return d.status().Capture.Pending == 2 }, time.Minute, 100*time.Millisecond)
	assert.Len(t, d.lines("calls"), 1, "the first call still hangs")
}

func TestAnUnattendedRunLeavesNoService(t *testing.T) {
	d := newDesk(t)
	d.Env = append(d.Env, "CLAUDE_CODE_SESSION_ATTENDED=0")
	d.hook("SessionStart", "a")
	pid := d.status().Service.PID
	require.Eventually(t, func() bool { return d.ended(strconv.Itoa(pid)) }, 2*time.Minute, 200*time.Millisecond)
}

func TestTheUserIsToldWhatTheModelDidNotSee(t *testing.T) {
	d := newDesk(t)
	d.end("a", line("user", decided), "damaged\n")
	assert.Equal(t, sqlite, d.titles())
	assert.Contains(t, d.hook("UserPromptSubmit", "b"), "could not read 1 line")
}

func TestADryRunShowsTheFreeDraftsAndSavesNothing(t *testing.T) {
	d := newDesk(t)
	d.set("capture.drafter", "extract")
	d.say("a", line("user", "Remember that staging resets on Mondays."))
	assert.Contains(t, d.Run("daybook", "capture", "--dry-run", d.home("a.jsonl")), "decision: staging resets on Mondays")
	assert.Empty(t, d.titles())
}

func TestASummaryCoversTheWholeSessionInAnyWorktree(t *testing.T) {
	d := newDesk(t)
	d.set("capture.drafter", "extract")
	d.Run("git", "commit", "--allow-empty", "-m", "start")
	beside, inside := filepath.Join(d.Dir, "beside"), d.Path(".claude/worktrees/inside")
	d.Run("git", "worktree", "add", beside)
	d.Run("git", "worktree", "add", inside)
	d.end("a", line("user", "Speed up the build"), edit(beside+"/gone/a.go"), line("user", "Remember that staging resets on Mondays."))
	d.end("a", line("user", "Go on"), strings.Repeat(edit(inside+"/b.go"), 12), edit(d.home("notes.txt")))
	summary := sandbox.JSON[api.Shown](d.Sandbox, "show", "speed-up-the-build")
	assert.Equal(t, []string{"b.go", "gone/a.go"}, summary.Record.RelatedFiles)
}

func TestASummaryIsSparedUntilItsSessionEnds(t *testing.T) {
	d := newDesk(t)
	d.set("capture.drafter", "extract")
	d.say("a", line("user", "Speed up the build"), strings.Repeat(edit(d.Path("a.go")), 12))
	d.hook("Stop", "a")
	d.Run("daybook", "wait")
	d.Run("daybook", "save", "-c", "session_summary", "A later day")
	d.Run("daybook", "enforce", "--max-retained", "1")
	assert.Contains(t, d.Run("daybook", "list", "--status", "active"), "Speed up the build")

	d.end("a")
	d.Run("daybook", "enforce", "--max-retained", "1")
	assert.NotContains(t, d.Run("daybook", "list", "--status", "active"), "Speed up the build")
}

func TestAFileThatIsNoTranscriptIsRefused(t *testing.T) {
	d := newDesk(t)
	d.Write("chat.txt", decided+"\n")
	assert.Contains(t, d.Try("", "daybook", "capture", "chat.txt").Stderr, "give a transcript")
}

func TestARetryOverTheCapShowsTheSpend(t *testing.T) {
	d := newDesk(t)
	d.set("capture.daily_calls", "1")
	d.Write(d.home("result"), `{"is_error":true,"api_error_status":429}`)
	d.end("a", line("user", decided))
	assert.Contains(t, d.Try("", "daybook", "capture").Stdout, "1 of 1 calls")
}
