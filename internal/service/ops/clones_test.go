package ops

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/project"
	"daybook/projections/state"
	"daybook/projections/views"
)

var cloneSeeds = flag.Int("clone-seeds", 2, "how many random histories TestClonesAgree plays")

// Three clones work at random. Whenever they have merged everything and stand at one commit of the default branch,
// each recalls what that commit's files say, and has every save that it acknowledged.
func TestClonesAgree(t *testing.T) {
	const rounds, steps = 3, 30
	for seed := range *cloneSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			clones := newClones(t, "Ann", "Bob", "Cyd")
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			for _, c := range clones {
				c.random = random
			}
			for range rounds {
				for range steps {
					pick(random, clones).step()
				}
				for _, c := range clones {
					c.land()
				}
				for _, c := range clones {
					c.update()
					c.requireAgreement()
				}
			}
		})
	}
}

// A clone is one person's repository, with a Server.
type clone struct {
	*fixture
	name, dir string
	random    *rand.Rand
	branch    string // of their own that is not merged yet
	count     int    // makes names unique
	saved     []api.Written
}

// newClones returns clones of a repository whose decisions are shared.
func newClones(t *testing.T, names ...string) (clones []*clone) {
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	newFixture(t) // for its scratch home and PATH
	require.NoError(t, os.Symlink(git, filepath.Join(os.Getenv("PATH"), "git")))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_EDITOR", ":")
	root := t.TempDir()
	(&clone{fixture: &fixture{t: t}, dir: root}).git("init", "-q", "--bare", "-b", "main", "origin")
	for i, name := range names {
		c := &clone{fixture: &fixture{t: t}, name: name, dir: root}
		c.git("clone", "-q", "-c", "user.name="+name, "-c", "user.email=dev@example.com", "-c", "maintenance.auto=false", "origin", name)
		c.dir = filepath.Join(root, name)
		if i == 0 {
			c.git("checkout", "-qB", "main")
			c.write(project.MemoryDir+"/memory-config.json", `{"share": {"categories": ["decision"]}}`)
			c.write(project.MemoryDir+"/.gitignore", "index.md\n")
			c.commit()
			c.git("push", "-q", "-u", "origin", "main")
		}
		p, err := project.Find(c.dir)
		require.NoError(t, err)
		c.start(p, OpenOptions{})
		t.Cleanup(c.stop)
		clones = append(clones, c)
	}
	return clones
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (c *clone) tryGit(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir = c.dir
	out, err := cmd.CombinedOutput()
	c.t.Log(c.name, "git", args, err)
	return strings.TrimSpace(string(out)), err
}

func (c *clone) git(args ...string) string {
	c.t.Helper()
	out, err := c.tryGit(args...)
	require.NoError(c.t, err, out)
	return out
}

func (c *clone) write(path, text string) {
	path = filepath.Join(c.dir, path)
	require.NoError(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(c.t, os.WriteFile(path, []byte(text), 0o600))
}

func (c *clone) caller() api.Caller {
	caller := user()
	caller.Origin, caller.Worktree = api.OriginOf(c.project), c.dir
	return caller
}

func (c *clone) unique(word string) string {
	c.count++
	return fmt.Sprintf("%s-%s-%d", word, c.name, c.count)
}

// look is what the start of a session does.
func (c *clone) look() {
	c.t.Log(c.name, "looks")
	must(c.fixture, api.Wait, api.None{})
}

func (c *clone) maybeLook() {
	if c.random.IntN(2) == 0 {
		c.look()
	}
}

// files returns the records in the worktree, by id.
func (c *clone) files() (all []*events.Record) {
	tree := views.Open(c.dir)
	defer tree.Close()
	files, _ := tree.List()
	for _, f := range files {
		data, err := tree.Read(f.Place)
		require.NoError(c.t, err)
		r, err := events.ParseView(data, f.Category, f.Slug)
		require.NoError(c.t, err, "%s", data)
		all = append(all, r)
	}
	return all
}

func (c *clone) step() {
	pick(c.random, []func(){
		c.save, c.save, c.change, c.change, c.change, c.change, c.editByHand, c.remove, c.commit, c.startBranch, c.startBranch,
		c.update, c.update, c.land, c.land, c.revert, c.visit, c.restartOrReplay,
	})()
	c.maybeLook()
}

func (c *clone) acknowledge(w api.Written, err error) {
	c.t.Log(c.name, w.Status, w.ID, err)
	if err == nil && w.Status != api.StatusRejected {
		c.saved = append(c.saved, w)
	}
}

func (c *clone) save() {
	request := decision(c.unique("Use"))
	request.Caller = c.caller()
	c.acknowledge(must(c.fixture, api.Save, request), nil)
}

// change updates, retires or restores a memory that the worktree has a file of. The write rules may refuse.
func (c *clone) change() {
	files := c.files()
	if len(files) == 0 {
		return
	}
	r := pick(c.random, files)
	switch patch := pick(c.random, []string{`{"title": %q}`, `{"content": {"context": %q}}`, ""}); {
	case r.Status != events.StatusActive:
		c.acknowledge(try(c.fixture, api.Move, api.MoveRequest{Caller: c.caller(), ID: r.ID, Type: events.MemoryRestored}))
	case patch == "":
		c.acknowledge(try(c.fixture, api.Move, api.MoveRequest{Caller: c.caller(), ID: r.ID, Type: events.MemoryRetired}))
	default:
		c.acknowledge(try(c.fixture, api.Update, api.UpdateRequest{Caller: c.caller(), ID: r.ID, Patch: fmt.Appendf(nil, patch, c.unique("Changed"))}))
	}
}

func (c *clone) editByHand() {
	if files := c.files(); len(files) > 0 {
		r := pick(c.random, files)
		r.Title = c.unique("Edited")
		c.t.Log(c.name, "edits", r.ID)
		c.write(views.PlaceOf(r).Path(), string(r.JSON()))
	}
}

func (c *clone) remove() {
	if files := c.files(); len(files) > 3 {
		c.commit()
		c.git("rm", "-q", views.PlaceOf(pick(c.random, files)).Path())
		c.commit()
	}
}

func (c *clone) commit() {
	c.git("add", "-A")
	if c.git("status", "--porcelain") != "" {
		c.git("commit", "-qm", c.unique("Commit"))
	}
}

func (c *clone) startBranch() {
	if c.branch == "" {
		c.branch = c.unique("branch")
		c.git("checkout", "-qb", c.branch)
	}
}

// merging runs a git command, and resolves each conflict for one side.
func (c *clone) merging(args ...string) {
	out, err := c.tryGit(args...)
	for err != nil {
		unmerged := strings.Fields(c.git("diff", "--name-only", "--diff-filter=U"))
		require.NotEmpty(c.t, unmerged, out)
		c.maybeLook()
		require.Equal(c.t, unmerged, strings.Fields(c.git("diff", "--name-only", "--diff-filter=U")))
		for _, path := range unmerged {
			if _, err := c.tryGit("checkout", pick(c.random, []string{"--ours", "--theirs"}), path); err != nil {
				c.git("rm", "-qf", path)
			} else {
				c.git("add", path)
			}
		}
		if slices.Contains(args, "--squash") { // Git keeps no record of what a squash left out, so it has to be seen.
			c.look()
		}
		c.maybeLook()
		if _, notRebasing := os.Stat(filepath.Join(c.dir, ".git", "rebase-merge")); notRebasing != nil {
			c.git("commit", "-q", "--allow-empty", "-m", c.unique("Resolve"))
			return
		}
		out, err = c.tryGit("rebase", "--continue")
	}
}

// update brings the remote's default branch into whatever is checked out.
func (c *clone) update() {
	c.commit()
	c.git("fetch", "-q")
	c.merging(pick(c.random, []string{"merge", "rebase"}), "-q", "origin/main")
}

// land gets all of the person's work into the remote's default branch.
func (c *clone) land() {
	c.commit()
	if branch := c.branch; branch != "" {
		c.git("checkout", "-q", "main")
		c.update()
		c.maybeLook()
		c.merging("merge", "-q", pick(c.random, []string{"--ff", "--no-ff", "--squash"}), branch)
		c.git("commit", "-q", "--allow-empty", "-m", c.unique("Land"))
		c.git("branch", "-qD", branch)
		c.branch = ""
	}
	c.update()
	c.git("push", "-q", "origin", "main")
}

func (c *clone) revert() {
	c.land()
	if recent := strings.Fields(c.git("rev-list", "--no-merges", "-4", "HEAD", "--", project.MemoryDir+"/decisions")); len(recent) > 0 {
		if _, err := c.tryGit("revert", "--no-edit", pick(c.random, recent)); err != nil {
			c.git("reset", "-q", "--hard")
		}
		c.git("push", "-q", "origin", "main")
	}
}

// visit publishes the person's branch, and looks at a teammate's or at an old commit. That changes no file.
func (c *clone) visit() {
	c.commit()
	back := c.git("branch", "--show-current")
	if c.branch != "" {
		c.git("push", "-qf", "origin", c.branch)
	}
	c.git("fetch", "-q")
	c.git("checkout", "-q", "--detach", pick(c.random, strings.Fields(c.git("rev-list", "--remotes", "-12"))))
	c.look()
	c.restartOrReplay()
	require.Empty(c.t, c.git("status", "--porcelain"))
	c.git("checkout", "-q", back)
}

func (c *clone) restartOrReplay() {
	if c.random.IntN(2) == 0 {
		c.t.Log(c.name, "restarts")
		c.restart(OpenOptions{})
	} else {
		c.t.Log(c.name, "replays")
		must(c.fixture, api.Replay, api.ReplayRequest{})
	}
}

func (c *clone) requireAgreement() {
	c.look()
	for _, held := range must(c.fixture, api.Review, api.None{}).Held {
		must(c.fixture, api.ResolveReview, api.ResolveReviewRequest{Caller: c.caller(), Seq: held.Seq, Accept: true})
	}
	require.Empty(c.t, c.git("status", "--porcelain"))
	require.Equal(c.t, c.git("rev-parse", "origin/main"), c.git("rev-parse", "HEAD"))

	says := func(r *events.Record) string { return fmt.Sprint(r.ID, " ", r.Title, " ", r.Sections()) }
	var committed, recalled []string
	for _, r := range c.files() {
		if r.Status == events.StatusActive {
			committed = append(committed, says(r))
		}
	}
	c.ledger.Read(func(s *state.State) {
		for _, m := range s.Sorted((*events.Memory).Active) {
			recalled = append(recalled, says(m.Record))
		}
	})
	slices.Sort(committed)
	slices.Sort(recalled)
	require.Equal(c.t, committed, recalled, c.name)
	for _, w := range c.saved {
		e, err := c.journal.Get(c.t.Context(), w.Seq)
		require.NoError(c.t, err)
		require.Equal(c.t, w.ID, c.ledger.Memory(e.Key).Record.ID)
	}
}
