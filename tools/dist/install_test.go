//go:build distcheck

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

const (
	platform    = runtime.GOOS + "/" + runtime.GOARCH
	archiveName = "daybook_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH

	fakeClaude = `#!/bin/sh
[ "$*" != 'plugin list --json' ] || echo '[{"id":"daybook@daybook","scope":"user","enabled":true}]'
`
)

// TestEveryWayToInstall builds from clones that are deleted before anything runs, so that no binary
// can lean on its source.
func TestEveryWayToInstall(t *testing.T) {
	b := newBuilder(t)
	unpacked := filepath.Join(b.Dir, archiveName)

	t.Run("archive", func(t *testing.T) {
		b.inClone(t, "v1.2.3", `make dist PLATFORMS=$1 && mv dist ../first && make dist PLATFORMS=$1 && mv dist ..`, platform)
		assert.Equal(t, b.Read("../first/"+checksums), b.Read("../dist/"+checksums), "the same commit gives the same bytes")
		b.sh(t, `cd ../dist && shasum -a 256 -c checksums.txt && tar -xzf "$1.tar.gz" -C ..`, archiveName)
		for _, name := range []string{"README.md", "docs/installing.md", "completions/_daybook"} {
			assert.FileExists(t, filepath.Join(unpacked, name))
		}
		mainJob(t, unpacked, "1.2.3")
	})

	t.Run("go install", func(t *testing.T) {
		bin := filepath.Join(b.Home, "go", "bin")
		b.inClone(t, "main", `go install ./cmd/...`)
		s := mainJob(t, bin, "0.0.0-dev.20260302093000")

		for _, step := range []struct{ bin, serves string }{
			{unpacked, "1.2.3"},
			{bin, "0.0.0-dev.20260302093000"},      // a later commit takes over,
			{unpacked, "0.0.0-dev.20260302093000"}, // and is not replaced in turn
		} {
			s.Run(filepath.Join(step.bin, "daybook"), "status")
			assert.Equal(t, step.serves, client.ReadInfo(s.Path(".git/daybook")).Version.String())
		}
	})

	t.Run("make install", func(t *testing.T) {
		prefix := filepath.Join(b.Home, "my tools")
		out := b.inClone(t, "v1.2.3", `make install PREFIX="$1"`, prefix)
		assert.Contains(t, out, "Registered daybook@daybook 1.2.3")
		assert.Contains(t, out, "Add "+prefix+"/bin to your PATH")
		mainJob(t, filepath.Join(prefix, "bin"), "1.2.3")
	})
}

// mainJob uses the binaries in bin as a new user does.
func mainJob(t *testing.T, bin, version string) *sandbox.Sandbox {
	t.Helper()
	s := newMachine(t)
	require.NoError(t, os.Symlink(filepath.Join(bin, "daybook"), filepath.Join(s.Bin, "daybook")))
	assert.Equal(t, "daybook "+version+"\n", s.Run("daybook", "--version"))
	assert.Contains(t, s.Run("daybook", "install"), "Registered daybook@daybook "+version)
	s.Run("daybook", "save", "-c", "decision", "Store orders in PostgreSQL because we need transactions")

	var plugin struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	require.NoError(t, json.Unmarshal([]byte(s.Read("../home/.local/share/daybook/plugin/hooks/hooks.json")), &plugin))
	require.NoError(t, os.Symlink(plugin.Hooks["UserPromptSubmit"][0].Hooks[0].Command, filepath.Join(s.Bin, "daybook-hook")))
	// A released hook keeps its deadline, so on a busy machine it may have to be run again.
	var out hookapi.Output
	for session := 0; out.Specific == nil && session < 20; session++ {
		out = s.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: strconv.Itoa(session), Prompt: "Why do we store orders in PostgreSQL?"})
	}
	require.NotNil(t, out.Specific)
	assert.Contains(t, out.Specific.AdditionalContext, "we need transactions")

	assert.Regexp(t, `memory\.created .*store-orders-in-postgresql`, s.Run("daybook", "audit"))
	assert.Equal(t, "stopped\n", s.Run("daybook", "stop"))
	return s
}

// newMachine returns a sandbox with a fake Claude Code and no daybook.
func newMachine(t *testing.T) *sandbox.Sandbox {
	t.Helper()
	s := sandbox.New(t)
	s.Run("rm", filepath.Join(s.Bin, "daybook"), filepath.Join(s.Bin, "daybook-hook"))
	require.NoError(t, os.WriteFile(filepath.Join(s.Bin, "claude"), []byte(fakeClaude), 0o700))
	return s
}

// A builder is a machine with Go, whose project holds the checkout's files as they are now: tagged
// v1.2.3, and with one commit after that.
type builder struct{ *sandbox.Sandbox }

func newBuilder(t *testing.T) builder {
	t.Helper()
	b := builder{newMachine(t)}
	b.Link("go", "make", "mkdir", "install", "tar", "gzip", "shasum")
	// With the same C compiler and settings, Go builds as it did for this test, and finds that in its cache.
	if runtime.GOOS == "linux" {
		b.Link(slices.DeleteFunc([]string{"gcc", "as", "ld"}, func(name string) bool {
			_, err := exec.LookPath(name)
			return err != nil
		})...)
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "CGO_ENABLED"} {
		b.Env = append(b.Env, name+"="+goEnv(t, name))
	}
	// "go install" takes its version from the commit, which this machine's flags may have switched off.
	b.Env = append(b.Env, "GOFLAGS="+goEnv(t, "GOFLAGS")+" -buildvcs=auto", "GOPROXY=off")
	checkout, err := filepath.Abs("../..")
	require.NoError(t, err)
	b.sh(t, `go telemetry off
		git --work-tree="$1" add --all
		GIT_COMMITTER_DATE=2026-03-01T09:30:00Z git commit --quiet --message Release
		git tag v1.2.3
		GIT_COMMITTER_DATE=2026-03-02T09:30:00Z git commit --quiet --message Later --allow-empty`, checkout)
	return b
}

func goEnv(t *testing.T, name string) string {
	t.Helper()
	value, err := exec.Command("go", "env", name).Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(value))
}

// inClone runs a script in a fresh clone of a branch or tag, and then deletes the clone.
func (b builder) inClone(t *testing.T, ref, script string, args ...string) string {
	t.Helper()
	clone := filepath.Join(b.Dir, "clone")
	defer func() { assert.NoError(t, os.RemoveAll(clone)) }()
	b.sh(t, `git clone --quiet --branch "$1" "file://$PWD" "$2"`, ref, clone)
	return b.sh(t, "cd ../clone\n"+script, args...)
}

func (b builder) sh(t *testing.T, script string, args ...string) string {
	t.Helper()
	r := b.Try("", "sh", append([]string{"-ec", script, "sh"}, args...)...)
	require.Zero(t, r.Code, "%s\n%s%s", script, r.Stdout, r.Stderr)
	return r.Stdout
}
