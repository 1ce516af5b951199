//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

const journalStream = ".git/daybook/store/jetstream/$G/streams/JOURNAL"

// threeMemories returns a project with a running service, and its status.
func threeMemories(t *testing.T) (*sandbox.Sandbox, api.Status) {
	s := sandbox.New(t)
	for _, sentence := range []string{"Invoices are numbered per year", "The vault word is xyzzyplugh", "Parcels ship on Mondays"} {
		s.Run("daybook", "save", "-c", "decision", sentence)
	}
	return s, sandbox.JSON[api.Status](s, "status")
}

func memoryCount(s *sandbox.Sandbox) int { return len(sandbox.JSON[[]struct{}](s, "list")) }

func flipIn(s *sandbox.Sandbox, path string) {
	s.Write(path, strings.Replace(s.Read(path), "xyzzy", "yyzzy", 1))
}

func refusal(t *testing.T, s *sandbox.Sandbox, want string, args ...string) {
	t.Helper()
	r := s.Try("", "daybook", args...)
	assert.NotZero(t, r.Code, "%q", args)
	assert.Contains(t, r.Stdout+r.Stderr, want)
}

func TestNoDamageToOneCopyLosesAnEvent(t *testing.T) {
	const block = journalStream + "/msgs/1.blk"
	halve := func(s *sandbox.Sandbox, path string) { text := s.Read(path); s.Write(path, text[:len(text)/2]) }
	table := map[string]func(s *sandbox.Sandbox, backup string){
		"flipped bit":   func(s *sandbox.Sandbox, _ string) { flipIn(s, block) },
		"truncation":    func(s *sandbox.Sandbox, _ string) { halve(s, block) },
		"deleted block": func(s *sandbox.Sandbox, _ string) { s.Run("rm", block) },
		"bad meta.inf":  func(s *sandbox.Sandbox, _ string) { s.Write(journalStream+"/meta.inf", "{") },
		"bad index.db": func(s *sandbox.Sandbox, _ string) {
			s.Write(journalStream+"/msgs/index.db", strings.Repeat("junk", 30))
		},
		"deleted stream":   func(s *sandbox.Sandbox, _ string) { s.Run("rm", "-r", journalStream) },
		"damaged backup":   flipIn,
		"truncated backup": halve,
		"missing backup":   func(s *sandbox.Sandbox, backup string) { s.Run("rm", backup) },
		"damaged snapshot": func(s *sandbox.Sandbox, _ string) { s.Write(".git/daybook/cache/snapshot", "junk snapshot") },
	}
	for name, damage := range table {
		for _, end := range []string{"stop", "kill"} {
			t.Run(name+" after "+end, func(t *testing.T) {
				t.Parallel()
				s, before := threeMemories(t)
				if end == "stop" {
					s.Run("daybook", "stop")
				} else {
					require.NoError(t, syscall.Kill(before.Service.PID, syscall.SIGKILL))
					require.Eventually(t, func() bool { return !client.Running(before.Journal.Dir) }, time.Minute, time.Millisecond)
				}
				damage(s, before.Journal.Backup)
				v := sandbox.JSON[api.Verified](s, "verify", "--repair", "--head", before.Journal.Head)
				assert.Equal(t, &before.Journal.Seq, v.HeadSeq)
				assert.Equal(t, 3, memoryCount(s))
			})
		}
	}
}

func TestTheBackgroundCheckRepairsAndSaysSo(t *testing.T) {
	t.Parallel()
	s, status := threeMemories(t)
	s.Run("daybook", "stop")
	flipIn(s, status.Journal.Backup)
	s.Run("daybook", "list")
	require.Eventually(t, func() bool { return !strings.Contains(s.Read(status.Journal.Backup), "yyzzy") }, 2*time.Minute, 50*time.Millisecond)
	assert.Contains(t, s.Run("daybook", "audit", "--type", "journal.repaired"), "event 3")
	assert.Contains(t, strings.Join(s.FilesWith("has been repaired"), " "), ".git/daybook/notices")
	refusal(t, s, "never had that head", "verify", "--head", strings.Repeat("ab", 32))
}

func TestDamageInBothCopiesRefusesWritesUntilSalvage(t *testing.T) {
	t.Parallel()
	s, status := threeMemories(t)
	s.Run("daybook", "stop")
	flipIn(s, status.Journal.Backup)
	flipIn(s, journalStream+"/msgs/1.blk")
	refusal(t, s, "stream: event 3", "verify", "--repair")
	refusal(t, s, "verify --salvage", "save", "-c", "decision", "Labels are printed last")
	assert.Equal(t, 3, memoryCount(s))
	assert.Contains(t, s.Run("daybook", "verify", "--salvage"), "events lost: 1")
	s.Run("daybook", "save", "-c", "decision", "Labels are printed last")
}

func TestAFreshCloneIsOfferedItsHistory(t *testing.T) {
	t.Parallel()
	s, status := threeMemories(t)
	file := filepath.Join(s.Dir, "manual.daybook")
	s.Run("daybook", "backup", file)
	refusal(t, s, "not an earlier backup", "backup", ".git/config")
	refusal(t, s, "not a backup", "recover", ".git/config")
	s.Run("daybook", "stop")
	s.Run("rm", "-r", status.Journal.Dir)

	assert.Contains(t, s.Try("", "daybook", "list").Stderr, "daybook recover "+status.Journal.Backup)
	assert.Equal(t, status.Journal.Head, sandbox.JSON[api.Recovered](s, "recover", status.Journal.Backup).Head)
	assert.Empty(t, s.Try("", "daybook", "verify").Stderr)
	assert.NotContains(t, s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "a"}).SystemMessage, "daybook recover")
	assert.False(t, sandbox.JSON[api.Recovered](s, "recover", file).Changed)

	other := sandbox.New(t)
	other.Run("daybook", "save", "-c", "decision", "Labels are printed last")
	refusal(t, other, "has other events", "recover", file)
	other.Write("cut", s.Read(file)[:900])
	refusal(t, other, "is damaged at event", "recover", "--replace", "cut")
	other.Run("daybook", "recover", "--replace", file)
	assert.Equal(t, 4, memoryCount(other), "its own memory is adopted from its file")
}

func TestDeletingAnOldClonesBackupEndsTheOffer(t *testing.T) {
	t.Parallel()
	s, status := threeMemories(t)
	s.Run("daybook", "stop")
	s.Run("rm", "-r", status.Journal.Dir)
	require.Contains(t, s.Try("", "daybook", "list").Stderr, "deleting that file discards it")
	s.Run("rm", status.Journal.Backup)
	assert.Empty(t, s.Try("", "daybook", "list").Stderr)
}

func TestACloneElsewhereIsKnownByItsRemote(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	remote := filepath.Join(s.Dir, "shop.git")
	s.Run("git", "init", "-q", "--bare", remote)
	s.Run("git", "remote", "add", "origin", remote)
	s.Run("daybook", "save", "-c", "decision", "The vault word is xyzzyplugh")
	first, status := s.Project, sandbox.JSON[api.Status](s, "status")
	offer := "daybook recover " + status.Journal.Backup
	s.Run("daybook", "stop")

	s.Run("git", "clone", "-q", remote+"/", "../again")
	s.Project = filepath.Join(s.Dir, "again")
	assert.NotContains(t, s.Try("", "daybook", "list").Stderr, offer, "the first clone is still there")
	s.Run("daybook", "stop")
	s.Run("rm", "-rf", first)
	assert.Contains(t, s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "a"}).SystemMessage, offer)

	assert.Equal(t, status.Journal.Head, sandbox.JSON[api.Recovered](s, "recover", status.Journal.Backup).Head)
	assert.Empty(t, s.Try("", "daybook", "list").Stderr)
	assert.Empty(t, s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "b"}).SystemMessage)
	s.Run("daybook", "erase", "the-vault-word-is-xyzzyplugh", "--yes")
	assert.Empty(t, s.FilesWith("xyzzyplugh"))
}

func TestEraseLeavesNoTraceAndNothingBringsItBack(t *testing.T) {
	t.Parallel()
	const id, view = "the-vault-word-is-xyzzyplugh", ".claude/memory/decisions/the-vault-word-is-xyzzyplugh.json"
	s, _ := threeMemories(t)
	older, oldView := filepath.Join(t.TempDir(), "older"), s.Read(view)
	s.Run("daybook", "backup", older)
	s.Run("daybook", "save", "-c", "decision", "The vault word is xyzzyplugh") // a duplicate
	s.Write(view, "<<<<<<< xyzzyplugh")
	s.Run("daybook", "wait") // quarantined
	s.Try(`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Read"}`, "daybook-hook")
	s.Run("daybook", "search", "vault")
	s.Run("daybook", "retire", id, "--reason", "xyzzyplugh leaked")
	s.Run("daybook", "stop") // a snapshot

	refusal(t, s, "--yes", "erase", id)
	env := s.Env
	s.Env = append(s.Env, "CLAUDECODE=1")
	refusal(t, s, "only a person", "erase", id, "--yes")
	s.Env = env
	assert.Equal(t, 6, sandbox.JSON[api.Erased](s, "erase", id, "--yes").Events)
	assert.Empty(t, s.FilesWith("xyzzyplugh"))
	assert.Contains(t, s.Run("daybook", "audit", "--type", "memory.erased"), "user:tester")

	s.Run("daybook", "recover", older)
	s.Run("daybook", "stop")
	s.Run("rm", "-r", journalStream)
	s.Run("daybook", "verify")
	s.Write(view, strings.ReplaceAll(oldView, `"2026-`, `"2027-`))
	s.Run("daybook", "wait")
	refusal(t, s, "copy of an erased memory", "verify")
	s.Run("rm", "-r", view, ".git/daybook/notices")
	s.Run("daybook", "stop")
	assert.Empty(t, s.FilesWith("xyzzyplugh"))
	assert.Equal(t, id+"-2", sandbox.JSON[api.Written](s, "save", "-c", "decision", "The vault word is xyzzyplugh").ID)
}

func TestEraseARejectedProposalAndWhatGCCleans(t *testing.T) {
	t.Parallel()
	s, _ := threeMemories(t)
	s.Run("daybook", "retire", "parcels-ship-on-mondays")
	refusal(t, s, "retired", "save", "-c", "decision", "--tags", "frobnitz", "Parcels ship on Mondays")
	refusal(t, s, "audit --since 9 --until 9 --json", "erase", "9", "--yes")
	rejected := sandbox.JSON[struct{ ID, Type string }](s, "audit", "--since", "9", "--until", "9")
	require.Equal(t, string(events.MemoryRejected), rejected.Type)
	require.NotEmpty(t, s.FilesWith("frobnitz"))
	s.Run("daybook", "erase", rejected.ID, "--yes")
	assert.Empty(t, s.FilesWith("frobnitz"))

	s.SetClock(sandbox.Epoch.AddDate(1, 0, 0))
	refusal(t, s, "--yes", "gc", "--erase")
	s.Run("daybook", "gc", "--erase", "--yes")
	assert.Empty(t, s.FilesWith("Mondays"))
	assert.Equal(t, 2, memoryCount(s))
}

func TestAFullDiskStopsOnlyWritesAndOnlyWhileItIsFull(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	dir := s.Path(".git/daybook")
	require.NoError(t, os.Mkdir(dir, 0o700))
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", dir).CombinedOutput(); err != nil {
		t.Skipf("a small file system cannot be mounted here: %v: %s", err, out)
	}
	t.Cleanup(func() {
		s.Try("", "daybook", "stop")
		assert.NoError(t, exec.Command("umount", "-l", dir).Run())
	})
	s.Run("daybook", "save", "-c", "decision", "Invoices are numbered per year")
	ballast := filepath.Join(dir, "ballast")
	require.ErrorIs(t, os.WriteFile(ballast, make([]byte, 4<<20), 0o600), syscall.ENOSPC)
	save := []string{"save", "-c", "decision", strings.Repeat("Parcels ship on Mondays. ", 400)}
	for range 2 {
		refusal(t, s, "no space left on device", save...)
		assert.Equal(t, 1, memoryCount(s))
		s.Run("daybook", "stop")
	}
	assert.Equal(t, 1, memoryCount(s))
	require.NoError(t, os.Remove(ballast))
	s.Run("daybook", save...)
	s.Run("daybook", "verify")
	assert.Equal(t, 2, memoryCount(s))
}

func TestASocketDirectoryThatIsASymlinkIsRefused(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	require.NoError(t, os.Symlink(s.Home, filepath.Join(s.Dir, "run", "daybook-"+strconv.Itoa(os.Getuid()))))
	refusal(t, s, "is a symlink or belongs to another user", "list")
}

func TestAJournalHeldByAnotherHostIsNamed(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Write(".git/daybook/"+client.InfoFile, `{"pid": `+strconv.Itoa(os.Getpid())+`, "host": "build-box"}`)
	lock := client.Lock(s.Path(".git/daybook"))
	require.NoError(t, lock.Lock())
	defer lock.Close()
	refusal(t, s, "on host build-box", "list")
	refusal(t, s, "on host build-box", "stop")
}

func TestAReadOnlyJournalDirectoryIsNamed(t *testing.T) {
	t.Parallel()
	s, status := threeMemories(t)
	s.Run("daybook", "stop")
	dir := status.Journal.Dir
	block, undo := []string{"chmod", "-R", "u-w", dir}, []string{"chmod", "-R", "u+w", dir}
	if os.Getuid() == 0 { // whom no mode stops
		block, undo = []string{"mount", "-o", "bind,ro", dir, dir}, []string{"umount", "-l", dir}
	}
	if out, err := exec.Command(block[0], block[1:]...).CombinedOutput(); err != nil {
		t.Skipf("a directory cannot be made read-only here: %v: %s", err, out)
	}
	refusal(t, s, dir, "save", "-c", "decision", "Labels are printed last")
	refusal(t, s, "the memories are the files in .claude/memory", "list")
	assert.Contains(t, s.Hook(hookapi.Input{Event: hookapi.SessionStart, Session: "a"}).SystemMessage, dir)
	for _, event := range []string{hookapi.UserPromptSubmit, hookapi.Stop} {
		assert.Zero(t, s.Hook(hookapi.Input{Event: event, Session: "a", Prompt: "invoices", Transcript: s.Path("a.jsonl")}), event)
	}
	require.NoError(t, exec.Command(undo[0], undo[1:]...).Run())
	assert.Equal(t, status.Journal.Head, sandbox.JSON[api.Verified](s, "verify").Head)
}

func TestAClockThatJumpsBackRetiresTheOldestSummaryNotTheNewest(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Run("daybook", "config", "set", "categories.session_summary.max_retained", "1")
	s.Run("daybook", "save", "-c", "session_summary", "Shipped the labels")
	s.SetClock(sandbox.Epoch.AddDate(0, 0, -3))
	s.Run("daybook", "save", "-c", "session_summary", "Fixed the invoices")
	s.Run("daybook", "wait")
	assert.Equal(t, []struct{ ID string }{{"fixed-the-invoices"}}, sandbox.JSON[[]struct{ ID string }](s, "list"))
	s.Run("daybook", "verify")
}
