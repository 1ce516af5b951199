package hooks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/lib/related"
	"daybook/internal/testing/sandbox"
)

// source returns ten lines, of which the first few are new.
func source(changed int) string {
	var text strings.Builder
	for i := range 10 {
		fmt.Fprintln(&text, "line", i, i < changed)
	}
	return text.String()
}

func (c chat) stale(args ...string) map[string][]related.Change {
	c.t.Helper()
	found := map[string][]related.Change{}
	for _, m := range sandbox.JSON[api.LintResult](c.Sandbox, append(args, "review")...).Stale {
		found[m.ID] = m.Files
	}
	return found
}

func TestReviewListsFilesThatAreGoneOrMuchChanged(t *testing.T) {
	c := newChat(t)
	files := []string{"gone.go", "-re written.go", "touched.go", "crlf.go", "old/a.go", "kept/a.go"}
	for _, file := range files {
		c.Write(file, source(0))
	}
	c.commit()
	c.Run("git", "worktree", "add", "-q", "../linked")
	c.Write("uncommitted.go", source(0))
	c.decide("all", "Keep the pool small", "accepted", `"`+strings.Join(files[:4], `", "`)+
		`", "uncommitted.go", "old/*.go", "kept/", "**/*.sql", "../outside", "https://example.com/a"`)
	assert.Empty(t, c.stale())

	c.Run("rm", "-r", "gone.go", "old")
	c.Write("-re written.go", source(8))
	c.Write("touched.go", source(3))
	c.Write("uncommitted.go", source(10))
	c.Write("crlf.go", "\uFEFF"+strings.ReplaceAll(source(0), "\n", "\r\n\t"))
	assert.Equal(t, map[string][]related.Change{"all": {
		{Path: "gone.go", Gone: true}, {Path: "-re written.go", Percent: 80}, {Path: "old/*.go", Gone: true},
	}}, c.stale())
	assert.Contains(t, c.Run("daybook", "review"), "gone.go is gone; 80% of -re written.go has changed")
	assert.Equal(t, map[string][]related.Change{"all": {{Path: "uncommitted.go", Gone: true}}}, c.stale("-C", "../linked"))
}

func TestRecallMarksAStaleMemoryUntilItIsUpdated(t *testing.T) {
	const prompt, mark = "how large is the pgbouncer pool?", "May be stale: 90% of pool.go has changed."
	c := newChat(t)
	c.Write("pool.go", source(0))
	c.commit()
	c.decide("pool", "Keep the pgbouncer pool small", "accepted", `"pool.go"`)
	c.Write("pool.go", source(9))
	c.commit()

	c.Run("daybook", "wait")
	assert.Contains(t, c.ask(prompt), mark)
	c.Run("daybook", "stop")
	assert.Contains(t, c.another().read("pool.go"), mark, "a new service knows at once")

	c.pipe(`{"content": {"context": "Still true."}}`, "update", "pool")
	c.Run("daybook", "wait")
	got := c.ask(prompt)
	assert.Equal(t, []string{"pool"}, got.ids())
	assert.NotContains(t, got, "May be stale")

	c.Run("rm", "pool.go")
	c.start("startup")
	require.Eventually(t, func() bool {
		return strings.Contains(string(c.another().ask(prompt)), "pool.go is gone")
	}, time.Minute, 10*time.Millisecond, "the start of a session has it checked")
}

func TestAMemoryKnowsTheChangesThatCameBeforeIt(t *testing.T) {
	c := newChat(t)
	c.Write("pool.go", source(0))
	c.commit()
	c.Write("pool.go", source(10))
	earlier := time.Now().Add(-time.Minute)
	require.NoError(t, os.Chtimes(c.Path("pool.go"), earlier, earlier))
	c.decide("pool", "The pool was rewritten", "accepted", `"pool.go"`)
	assert.Empty(t, c.stale())
}

func TestCheckingRunsNoneOfARepositorysHelpers(t *testing.T) {
	c := newChat(t)
	c.Write("pool.go", source(0))
	c.commit()
	c.decide("pool", "Keep the pool small", "accepted", `"pool.go"`)
	ran := filepath.Join(c.Dir, "ran")
	c.Write(".gitattributes", "* diff=own filter=own\n")
	for _, key := range []string{"diff.external", "diff.own.textconv", "filter.own.clean", "filter.own.smudge", "core.fsmonitor"} {
		c.Run("git", "config", key, "echo > "+ran)
	}
	c.Write("pool.go", source(10))
	assert.Len(t, c.stale(), 1)
	assert.NoFileExists(t, ran)
}

func TestWithoutGitAMissingFileIsStillFound(t *testing.T) {
	c := newChat(t)
	c.Write("pool.go", source(0))
	c.commit()
	c.Run("rm", filepath.Join(c.Bin, "git"))
	c.decide("pool", "Keep the pool small", "accepted", `"pool.go", "gone.go"`)
	c.Write("pool.go", source(10))
	assert.Equal(t, map[string][]related.Change{"pool": {{Path: "gone.go", Gone: true}}}, c.stale())
}

func TestReviewListsEachSimilarPairOnce(t *testing.T) {
	c := sampleChat(t)
	c.Run("daybook", "save", "-c", "constraint", "The upload limit for avatars is 100 MB")
	c.Run("daybook", "save", "-c", "constraint", "The upload limit for avatars is 200 MB")
	pairs := sandbox.JSON[api.LintResult](c.Sandbox, "review").Similar
	require.Len(t, pairs, 1)
	assert.Equal(t, "the-upload-limit-for-avatars-is-100-mb", pairs[0].Memories[0].ID)
	assert.Equal(t, "the-upload-limit-for-avatars-is-200-mb", pairs[0].Memories[1].ID)
	assert.Contains(t, c.Run("daybook", "review"), "% alike")

	c.Run("daybook", "retire", pairs[0].Memories[0].ID)
	assert.Empty(t, sandbox.JSON[api.LintResult](c.Sandbox, "review").Similar)
}
