// Package sandbox runs the real binaries for tests, in a scratch project with a scratch HOME, an
// otherwise empty environment, a PATH of its own and a clock that the test sets. When the test ends,
// so has every service that it started.
package sandbox

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/durable"
)

// Epoch is the time at which every sandbox starts: the day after the sample store's last change.
var Epoch = time.Date(2026, time.December, 26, 9, 0, 0, 0, time.UTC)

//go:embed testdata/claude-memory-store
var samples embed.FS

// A Sandbox is one user's machine.
type Sandbox struct {
	Dir     string   // holds everything below
	Home    string   // HOME
	Project string   // a fresh git repository, and the working directory of commands
	Bin     string   // PATH: daybook, daybook-hook and a few system tools; tests may add more
	Env     []string // the whole environment of commands; tests may append to it

	t testing.TB
}

// New returns a sandbox that is removed when the test ends.
func New(t testing.TB) *Sandbox {
	t.Helper()
	temp, err := os.MkdirTemp("", "daybook") // t.TempDir is too long for socket paths
	require.NoError(t, err)
	dir, err := filepath.EvalSymlinks(temp)
	require.NoError(t, err)
	s := &Sandbox{
		Dir: dir, t: t,
		Home:    filepath.Join(dir, "home"),
		Project: filepath.Join(dir, "project"),
		Bin:     filepath.Join(dir, "bin"),
	}
	t.Cleanup(s.close)
	run, temp := filepath.Join(dir, "run"), filepath.Join(dir, "tmp")
	for _, dir := range []string{s.Home, s.Project, s.Bin, run, temp} {
		require.NoError(t, os.Mkdir(dir, 0o700))
	}
	s.Env = []string{
		"HOME=" + s.Home, "PATH=" + s.Bin, "XDG_RUNTIME_DIR=" + run, "TMPDIR=" + temp, "TZ=UTC",
		"GIT_CONFIG_NOSYSTEM=1",
		"HF_ENDPOINT=http://127.0.0.1:0", // Nothing can listen on this port, so no test downloads the model.
		"GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(dir, "race"),
	}
	if cover := os.Getenv(coverVariable); cover != "" {
		s.Env = append(s.Env, "GOCOVERDIR="+cover)
	}
	for _, name := range []string{"daybook", "daybook-hook"} {
		require.NoError(t, os.Symlink(filepath.Join(Binaries(t), name), filepath.Join(s.Bin, name)))
	}
	s.Link("git", "sh", "cat", "cp", "mv", "rm", "sed", "ln", "mkfifo")
	s.Write(filepath.Join(s.Home, ".gitconfig"), "[user]\n\tname = tester\n\temail = tester@example.com\n")
	s.SetClock(Epoch)
	s.Run("git", "init", "-q", "-b", "main")
	return s
}

// Link puts programs of this machine on the sandbox's PATH.
func (s *Sandbox) Link(names ...string) {
	s.t.Helper()
	for _, name := range names {
		path, err := exec.LookPath(name)
		require.NoError(s.t, err)
		require.NoError(s.t, os.Symlink(path, filepath.Join(s.Bin, name)))
	}
}

// SetClock moves the clock of every daybook process in the sandbox, running or not. It ticks on.
func (s *Sandbox) SetClock(now time.Time) {
	s.t.Helper()
	s.writeClock(time.Until(now).String())
}

// StopClock is like SetClock, but the clock stands still, so that no slowness can use up a period.
func (s *Sandbox) StopClock(at time.Time) {
	s.t.Helper()
	s.writeClock(at.Format(time.RFC3339Nano))
}

func (s *Sandbox) writeClock(setting string) {
	s.t.Helper()
	require.NoError(s.t, durable.WriteFile(filepath.Join(s.Home, ".clock"), []byte(setting), 0o600))
}

// Path resolves a path relative to the project.
func (s *Sandbox) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Project, path)
}

// Write creates a file and its parents.
func (s *Sandbox) Write(path, text string) {
	s.t.Helper()
	require.NoError(s.t, os.MkdirAll(filepath.Dir(s.Path(path)), 0o700))
	require.NoError(s.t, os.WriteFile(s.Path(path), []byte(text), 0o600))
}

// Read returns a file's text.
func (s *Sandbox) Read(path string) string {
	s.t.Helper()
	data, err := os.ReadFile(s.Path(path))
	require.NoError(s.t, err)
	return string(data)
}

// SampleStore returns a store of 19 records that claude-memory wrote.
func SampleStore() fs.FS {
	store, _ := fs.Sub(samples, "testdata/claude-memory-store") // the path is valid
	return store
}

// AddSampleStore copies SampleStore into the project.
func (s *Sandbox) AddSampleStore() {
	s.t.Helper()
	require.NoError(s.t, os.CopyFS(s.Path(".claude/memory"), SampleStore()))
}

// Command prepares a program from the sandbox's PATH, or one given by its absolute path.
func (s *Sandbox) Command(name string, args ...string) *exec.Cmd {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = s.Project, s.Env
	return cmd
}

// A Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Try runs a program with the given standard input. It is safe to call from several goroutines.
func (s *Sandbox) Try(stdin, name string, args ...string) Result {
	var stdout, stderr bytes.Buffer
	cmd := s.Command(name, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return Result{Stderr: err.Error(), Code: -1}
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs a program that must succeed, and returns its standard output.
func (s *Sandbox) Run(name string, args ...string) string {
	s.t.Helper()
	r := s.Try("", name, args...)
	require.Zero(s.t, r.Code, "%s %q\n%s%s", name, args, r.Stdout, r.Stderr)
	return r.Stdout
}

// JSON runs daybook with --json and decodes what it prints.
func JSON[T any](s *Sandbox, args ...string) T {
	s.t.Helper()
	var v T
	out := s.Run("daybook", append([]string{"--json"}, args...)...)
	require.NoError(s.t, json.Unmarshal([]byte(out), &v), out)
	return v
}

func (s *Sandbox) close() {
	s.stopServices()
	reports, _ := filepath.Glob(filepath.Join(s.Dir, "race.*"))
	for _, report := range reports {
		s.t.Errorf("a daybook process had a data race:\n%s", s.Read(report))
	}
	assert.NoError(s.t, os.RemoveAll(s.Dir))
}
