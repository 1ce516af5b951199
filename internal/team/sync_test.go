package team_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

func TestTheServiceSyncsByItself(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	arrives := func(id string) {
		t.Helper()
		require.Eventually(t, func() bool {
			_, err := os.Stat(bob.Path(".claude/memory/decisions/" + id + ".json"))
			return err == nil
		}, patience, tick)
	}
	arrives(ann.save("decision", "Use PostgreSQL"))

	ann.setOffline(true)
	id := ann.save("decision", "Cache in Valkey")
	ann.do("stop")
	ann.setOffline(false)
	ann.do("list") // any command starts the next service
	arrives(id)
}

func TestOnlyTheChosenCategoriesLeaveADevice(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	ann.save("decision", "Use PostgreSQL")
	ann.save("decision", "Use PostgreSQL") // a proposal and a duplicate
	ann.save("preference", "Indent with tabs")
	ann.do("erase", ann.save("session_summary", "Fixed the flaky login"), "--yes")
	ann.save("session_summary", "Fixed the slow search")
	ann.do("agents", "start", "reviewer", "Check the schema")
	ann.do("sync")
	for _, private := range []string{"tabs", "Fixed the", "reviewer", "memory.proposed", "memory.duplicate", "memory.erased"} {
		assert.NotContains(t, h.text(), private)
	}

	ann.join("--share", "preferences")
	cyd := h.member("Cyd", "--share", "preference")
	cyd.setOffline(true)
	cyd.do("archive", "indent-with-tabs")
	ann.do("retire", "indent-with-tabs")
	cyd.setOffline(false)
	ann.do("sync")
	cyd.do("sync")
	cyd.do("review", "reject", "indent-with-tabs", "--reason", "tabs are gone")
	cyd.do("sync")
	bob.do("sync")
	assert.Empty(t, filesWith(t, bob.Dir, "tabs"))
	assert.Equal(t, []string{"Use PostgreSQL"}, bob.titles(), "he has not opted in")
	bob.join("--share", "preference")
	assert.Equal(t, []string{"Use PostgreSQL", "Indent with tabs"}, bob.titles())
	assert.Empty(t, bob.do("audit", "--type", "proposed,duplicate", "--json"), "nothing that was pulled went through dedup")
}

func TestAConflictIsSettledForTheWholeTeam(t *testing.T) {
	t.Parallel()
	for verb, takesLoser := range map[string]bool{"accept": true, "reject": false} {
		h := startHub(t, 1, "")
		ann, bob := h.member("Ann"), h.member("Bob")
		id, agreed := ann.save("decision", "Deploy on Mondays"), ann.save("decision", "Use Subversion")
		converge(ann, bob)
		bob.setOffline(true)
		ann.do("retire", id)
		bob.retitle(id, "Deploy on Fridays")
		ann.do("retire", agreed)
		bob.do("retire", agreed)
		converge(ann, bob)

		require.Len(t, bob.conflicts(), 1, "two retirements do not conflict")
		conflict, want := bob.conflicts()[0], bob.records()[0]
		assert.Contains(t, bob.do("review"), fmt.Sprintf("%d  decision/%s, by user:", conflict.Seq, id))
		if takesLoser {
			want = conflict.Record
		}
		bob.do("review", verb, id)
		converge(ann, bob)
		assert.Empty(t, events.Compare(want, ann.records()[0]))
		assert.Empty(t, slices.Concat(ann.conflicts(), bob.conflicts()))
	}
}

func TestOneIDOnTwoDevices(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.device("Ann"), h.device("Bob")
	for d, limit := range map[*device]int{ann: 100, bob: 200} {
		d.saveRival("Rate limit", limit)
		d.save("decision", "Use PostgreSQL")
	}
	ann.join()
	bob.join()
	converge(ann, bob)
	records := ann.records()
	require.Equal(t, []string{"Use PostgreSQL", "Rate limit", "Rate limit"}, ann.titles(), "one fact once, and two facts twice")
	require.Regexp(t, `^rate-limit-[0-9a-f]{6}$`, records[2].ID)

	renamed := records[2].ID
	ann.retitle(renamed, "Rate limit of the old API")
	bob.do("retire", "use-postgresql")
	converge(ann, bob)
	assert.Equal(t, []string{"Use PostgreSQL", "Rate limit", "Rate limit of the old API"}, bob.titles())
	assert.Empty(t, sandbox.JSON[[]api.SearchResult](ann.Sandbox, "search", "postgresql"), "its twin does not take its place")

	ann.do("erase", "use-postgresql", "--yes")
	bob.do("erase", "rate-limit", "--yes")
	converge(ann, bob)
	require.Len(t, ann.records(), 1)
	assert.Equal(t, renamed, ann.records()[0].ID)
	assert.NotContains(t, h.text(), "PostgreSQL")
}

func TestClonesOfOneStoreDoNotDoubleIt(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.device("Ann"), h.device("Bob")
	ann.AddSampleStore()
	decisions := func(d *device) []*events.Record {
		return sandbox.JSON[[]*events.Record](d.Sandbox, "list", "--category", "decision")
	}
	count, active := len(ann.records()), decisions(ann)
	ann.do("retire", active[0].ID)
	ann.join()

	for i := range 2 * count { // so that his journal counts further than hers
		bob.do("agents", "issue", fmt.Sprint(i+1))
	}
	bob.AddSampleStore()
	bob.do("wait")
	bob.join()
	ann.do("sync")
	for _, d := range []*device{ann, bob} {
		assert.Len(t, d.records(), count)
		assert.Equal(t, active[1:], decisions(d), "an old file does not undo a retirement")
		assert.Empty(t, d.conflicts())
		assert.Empty(t, d.status().SetAside)
	}
}

func TestLimitsSpareATeammatesMemories(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	ann.save("decision", "Use PostgreSQL")
	ann.save("decision", "Cache in Valkey")
	bob.do("config", "set", "categories.decision.max_retained", "1")
	converge(ann, bob)
	bob.save("decision", "Deploy on Mondays")
	bob.save("decision", "Log as JSON")
	bob.do("enforce")
	bob.do("wait")
	converge(ann, bob)
	retired := sandbox.JSON[[]*events.Record](ann.Sandbox, "list", "--status", "retired")
	require.Len(t, retired, 1)
	assert.Equal(t, "Deploy on Mondays", retired[0].Title)
}

func TestACopiedJournalBecomesANewDevice(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	ann.save("decision", "Use PostgreSQL")
	ann.do("sync")
	original := ann.status().Device
	ann.do("stop")

	t.Run("beside its original", func(t *testing.T) {
		twin := filepath.Join(ann.Dir, "copy")
		ann.Run("cp", "-a", ann.Project, twin)
		ann.do("-C", twin, "save", "-c", "decision", "Cache in Valkey")
		assert.NotEqual(t, original, sandbox.JSON[api.Synced](ann.Sandbox, "-C", twin, "sync").Device)
		ann.do("-C", twin, "sync", "leave")
		assert.Equal(t, original, sandbox.JSON[api.Synced](ann.Sandbox, "sync").Device)
		assert.Len(t, ann.records(), 2)
	})
	t.Run("in someone else's hands", func(t *testing.T) {
		bob := h.device("Bob")
		bob.Run("cp", "-a", ann.Path(".git/daybook"), bob.Path(".git"))
		assert.False(t, bob.status().Joined, "a repository never names the target")
		assert.Contains(t, bob.status().Error, "daybook sync join")
		assert.NotEqual(t, original, bob.join().Device)
	})
	t.Run("with the whole machine", func(t *testing.T) {
		ann.do("stop")
		image := t.TempDir()
		ann.Run("cp", "-a", ann.Project, ann.Home, image)
		ann.save("decision", "Log as JSON")
		ann.do("sync")
		ann.do("stop")
		ann.Run("rm", "-rf", ann.Home, ann.Path(".git"), ann.Path(".claude"))
		ann.Run("cp", "-a", filepath.Join(image, "home"), filepath.Join(image, "project"), ann.Dir)

		ann.save("decision", "Deploy on Mondays")
		assert.NotEqual(t, original, sandbox.JSON[api.Synced](ann.Sandbox, "sync").Device)
		ann.do("stop")
		converge(ann, h.member("Cyd"))
		assert.Len(t, ann.records(), 4)
	})
}

func TestNothingWaitsForASilentServer(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.member("Ann")
	ann.do("stop")
	h.Kill()
	silent, err := net.Listen("tcp", h.Hub[0].Address)
	require.NoError(t, err)
	defer silent.Close()

	ann.save("decision", "Use PostgreSQL because we need transactions")
	dialled, err := silent.Accept()
	require.NoError(t, err)
	defer dialled.Close()
	ann.do("wait")
	recalled := ann.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "s", Prompt: "should we use PostgreSQL for transactions?"})
	assert.Contains(t, recalled.Specific.AdditionalContext, "use-postgresql")
	status := ann.status()
	assert.Equal(t, 1, status.Unpushed)
	assert.False(t, status.Connected)
}

func TestMembership(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann := h.device("Ann O'Neil")
	ann.Write(".claude/memory/memory-config.json", `{"sync": {"url": "`+ann.url+`", "team": "shop"}}`)
	assert.Contains(t, ann.fails("sync"), "this project is in no team")
	assert.Contains(t, ann.fails("sync", "join", ann.url, "--team", "a.>"), "--team should be")
	assert.Contains(t, ann.fails("sync", "join", "https://example.com", "--team", "shop"), "the URL should be like")
	assert.Contains(t, ann.fails("sync", "join", ann.url, "--team", "shop", "--replicas", "3"), "--replicas 3")
	assert.False(t, ann.status().Joined)

	assert.Equal(t, "ann-o-neil", ann.join().Member)
	assert.Contains(t, ann.fails("sync", "join", ann.url, "--team", "other"), `run "daybook sync leave" first`)
	assert.Contains(t, ann.do("status"), "0 events to push; connected")
	ann.Env = append(ann.Env, "CLAUDECODE=1")
	assert.Contains(t, ann.fails("sync", "leave"), "only a person may")
	ann.Env = ann.Env[:len(ann.Env)-1]

	assert.Equal(t, "left team shop\n", ann.do("sync", "leave"))
	ann.save("decision", "Use PostgreSQL")
	ann.do("stop")
	assert.Contains(t, ann.fails("sync"), "this project is in no team")
	assert.Empty(t, h.text())
}
