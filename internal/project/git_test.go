package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
}

// registered finds a project that has had a service, and so has a place for git's answers.
func registered(t *testing.T, dir string) Project {
	t.Helper()
	p, err := Find(dir)
	require.NoError(t, err)
	require.NoError(t, p.Register())
	return p
}

func TestHeadAgreesWithGit(t *testing.T) {
	for name, options := range map[string]string{
		"files": "", "sha256": "--object-format=sha256", "reftable": "--ref-format=reftable",
	} {
		t.Run(name, func(t *testing.T) {
			_, git := scratchHome(t)
			if usage, _ := exec.Command("git", "init", "-h").CombinedOutput(); name == "reftable" && !strings.Contains(string(usage), "ref-format") {
				t.Skip("reftable needs git 2.45 or later")
			}
			git("init -q -b team/topic " + options + " shop")
			p := registered(t, "shop")
			branch, commit := p.Head()
			assert.Equal(t, [2]string{"team/topic", ""}, [2]string{branch, commit})

			git("-C shop commit -q --allow-empty -m start")
			git("-C shop worktree add -q -b other ../linked")
			git("-C shop symbolic-ref refs/heads/alias refs/heads/team/topic")
			for _, command := range []string{
				"-C shop tag team/topic", "-C shop pack-refs --all", "-C shop commit -q --allow-empty -m next",
				"-C linked commit -q --allow-empty -m linked", "-C shop symbolic-ref HEAD refs/heads/alias",
				"-C shop checkout -q --detach", "-C linked checkout -q --detach", "-C linked checkout -q -b größe#1",
			} {
				git(command)
				for _, dir := range []string{"shop", "linked", "shop", "linked"} { // the second answers are kept ones
					branch, commit := registered(t, dir).Head()
					assert.Equal(t, git("-C "+dir+" branch --show-current"), branch, command)
					assert.Equal(t, git("-C "+dir+" rev-parse HEAD"), commit, command)
				}
			}
		})
	}
}

func TestAuthorNameIsReadAsGitReadsIt(t *testing.T) {
	home, git := scratchHome(t)
	git("init -q shop")
	path := os.Getenv("PATH")
	for config, want := range map[string]string{
		"[user]\n\tname = \"Jo \\\"JJ\\\" O#Neil\"\n":            `Jo "JJ" O#Neil`,
		"[user]\n\tname = Jo \"O;Neil\" Jr ; a comment\n":        "Jo O;Neil Jr",
		"\ufeff[USER]\r\n\tName=Zoë\r\n":                         "Zoë",
		"[user]\n\tname = Jo \\\nNeil\n":                         "Jo Neil",
		"[user]\n\tname = `Jo` 'J' A\\\\B\n":                     "`Jo` 'J' A\\B",
		"[user]\nname = First\n[user]\nname = Last\n":            "Last",
		"[author]\nname = Author\n[user]\nname = User\n":         "Author",
		"[user]\nname = Jo\n[user \"work\"]\nname = Someone\n":   "Jo",
		"[user]\nname = Jo\n[core]\nbare\n[this is no section\n": "Jo",
	} {
		write(t, filepath.Join(home, ".gitconfig"), config)
		for _, path := range []string{"", path} { // without git, and with it
			t.Setenv("PATH", path)
			assert.Equal(t, want, registered(t, "shop").AuthorName(), config)
		}
	}
}

func TestAuthorNameFollowsEveryChangeOfTheSettings(t *testing.T) {
	home, git := scratchHome(t)
	git("init -q -b main work/shop")
	git("init -q play")
	write(t, "plain/file", "")
	write(t, ".gitconfig", `[user]
name = Home
[includeIf "gitdir:~/work/"]
path = work.inc
[includeIf "onbranch:client/**"]
path = ~/client.inc
`)
	write(t, "client.inc", "[user]\nname = Client\n")
	is := func(want string) {
		t.Helper()
		assert.Equal(t, want, registered(t, "work/shop").AuthorName())
	}
	is("Home")
	write(t, "work.inc", "[user]\nname = Work\n[include]\npath = nested/more.inc\n")
	is("Work")
	assert.Equal(t, "Home", registered(t, "play").AuthorName())
	assert.Equal(t, "Home", registered(t, "plain").AuthorName())
	write(t, "nested/more.inc", "[user]\nname = More\n")
	is("More")
	git("-C work/shop checkout -q -b client/acme")
	is("Client")
	write(t, "other.inc", "[user]\nname = Other\n")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "other.inc"))
	is("Other")
	git("-C work/shop config user.name Local")
	is("Local")
	git("-C work/shop config extensions.worktreeConfig true")
	git("-C work/shop config --worktree user.name Worktree")
	is("Worktree")
	t.Setenv("GIT_AUTHOR_NAME", "Variable")
	is("Variable")
}

func TestGitIsAskedOnceAndRunsNoProgramOfTheRepository(t *testing.T) {
	home, git := scratchHome(t)
	git("init -q -b main shop")
	git("-C shop commit -q --allow-empty -m start")
	git("-C shop symbolic-ref refs/heads/alias refs/heads/main")
	git("-C shop symbolic-ref HEAD refs/heads/alias") // which only git resolves
	program := filepath.Join(home, "shop/.git/hooks/reference-transaction")
	write(t, program, "#!/bin/sh\n: > '"+home+"/ran'\n")
	for _, key := range []string{"core.fsmonitor", "core.pager", "pager.config", "pager.rev-parse", "core.sshCommand", "core.editor"} {
		git("-C shop config " + key + " " + program)
	}
	realGit, err := exec.LookPath("git")
	require.NoError(t, err)
	write(t, "bin/git", "#!/bin/sh\necho >> '"+home+"/calls'\nexec '"+realGit+"' \"$@\"\n")
	t.Setenv("PATH", filepath.Join(home, "bin"))

	p := registered(t, "shop")
	for range 3 {
		p.AuthorName()
		p.Origin()
	}
	assert.Equal(t, "\n", string(readRegular("calls")))
	branch, _ := p.Head()
	assert.Equal(t, "main", branch)
	assert.NoFileExists(t, "ran")
}

func TestAGitThatHangsIsGivenUp(t *testing.T) {
	home, git := scratchHome(t)
	git("init -q shop")
	sleep, err := exec.LookPath("sleep")
	require.NoError(t, err)
	write(t, ".gitconfig", "[user]\nname = Jo\n")
	write(t, "bin/git", "#!/bin/sh\nexec '"+sleep+"' 3600\n")
	t.Setenv("PATH", filepath.Join(home, "bin"))
	assert.Equal(t, "Jo", registered(t, "shop").AuthorName())
}

func TestOriginIsTheFirstRemoteHoweverItIsWritten(t *testing.T) {
	_, git := scratchHome(t)
	git("init -q shop")
	const address = "https://example.com/acme/shop"
	write(t, "shop/.git/remotes.inc", "[remote \"origin\"]\nurl = "+address+"\n")
	for _, config := range []string{
		"[remote \"origin\"]\n\turl = " + address + "\n[remote \"fork\"]\n\turl = /elsewhere\n",
		"[Remote \"origin\"]\n\tpushurl = /elsewhere\n\tURL=\"" + address + "\" # a comment\n",
		"[remote \"origin\"]\n\t# url = /elsewhere\n\turl = " + address + "\n",
		"[include]\npath = remotes.inc\n",
	} {
		write(t, "shop/.git/config", config)
		assert.Equal(t, originOf(address), registered(t, "shop").Origin(), config)
	}
}
