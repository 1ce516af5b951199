package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"daybook/internal/host"
	"daybook/internal/lib/version"
	"daybook/internal/project"
)

// startTimeout is generous, since a service that repairs its journal does so before it listens.
const startTimeout = 2 * time.Minute

// inherited and the network's variables are all that a service sees of its starter's environment, which may hold API keys.
var inherited = []string{
	"HOME", "PATH", "TMPDIR", "TZ", "USER", "LOGNAME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
	"USERPROFILE", "SystemRoot", "TEMP", "APPDATA", "LOCALAPPDATA", // Windows
	"GOCOVERDIR", "GORACE", // instrumented builds
}

// connect returns a link with a connection.
func (c Client) connect(ctx context.Context) (link, error) {
	dir, mine := c.Project.JournalDir, version.Current()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	search := search{dir: dir}
	// The binary that gets started decides on a handover. If it declines, the old service will do. So will
	// another container's or another user's, which is not ours to replace.
	for tried := false; ; {
		l := dial(dir)
		outdated := l.conn != nil && !tried && !l.shared && mine.Newer(l.info.Version) && CheckOwner(c.Project) == nil
		var err error
		switch {
		case outdated:
			l.conn.Close()
			tried, err = c.start(ctx, l.info)
		case l.conn != nil:
			return l, nil
		case l.blocked() || Running(dir):
			err = search.missed(l)
		case c.Passive:
			err = ErrNotRunning
		default:
			tried, err = c.start(ctx, l.info)
		}
		if err = cmp.Or(c.checkMoved(), err, pause(ctx, l.info)); err != nil {
			return link{}, err
		}
	}
}

func pause(ctx context.Context, info Info) error {
	select {
	case <-time.After(2 * time.Millisecond):
		return nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		if info.PID == 0 {
			return errors.New("the service is still starting")
		}
		return info.silent()
	}
}

// start runs a service to follow the one that last wrote info, and waits until it listens or exits.
// It does nothing if another client is doing the same.
func (c Client) start(ctx context.Context, last Info) (tried bool, err error) {
	dir := c.Project.JournalDir
	unwritable := func(err error) error {
		return cmp.Or(CheckFiles(dir, dir),
			fmt.Errorf("start the service: %w; it needs to write in %s, and meanwhile the memories are the files in %s", err, dir, project.MemoryDir))
	}
	if err := CheckOwner(c.Project); err != nil {
		return false, unreachable{err}
	}
	if err := c.checkMoved(); err != nil {
		return false, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return false, unwritable(err)
	}
	lock := flock.New(filepath.Join(dir, startLock))
	defer lock.Close()
	if mine, err := lock.TryLock(); err != nil {
		return false, unwritable(err)
	} else if !mine || ReadInfo(dir) != last {
		return false, nil
	}

	log, err := os.OpenFile(logPath(dir), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return false, unwritable(err)
	}
	defer log.Close()
	logged, _ := log.Seek(0, io.SeekEnd)
	cmd, err := c.spawn(log)
	if err != nil {
		return false, fmt.Errorf("start the service: %w", err)
	}
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	for {
		select {
		case <-exited:
			if cmd.ProcessState.ExitCode() <= 0 || Running(dir) { // stopped, killed, or not needed
				return true, nil
			}
			if err := CheckFiles(dir, dir); err != nil {
				return true, err
			}
			said, _ := io.ReadAll(io.NewSectionReader(log, logged, 1<<20))
			return true, fmt.Errorf("the service could not start: %s (see %s)", lastWords(string(said)), log.Name())
		default:
		}
		if info := ReadInfo(dir); info != last && info.PID == cmd.Process.Pid {
			return true, nil
		}
		if err := cmp.Or(c.checkMoved(), pause(ctx, Info{})); err != nil {
			return true, err
		}
	}
}

func (c Client) spawn(log *os.File) (*exec.Cmd, error) {
	args := []string{"serve"}
	if c.Project.IsPersonal() {
		args = append(args, "--idle", personalIdle)
	}
	cmd, err := c.command(context.Background(), args...)
	if err != nil {
		return nil, err
	}
	cmd.Stderr = log
	detach(cmd)
	return cmd, cmd.Start()
}

// command prepares a command of the daybook binary that is beside this one, for the project.
func (c Client) command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	bin, err := BinDir()
	if err != nil {
		return nil, err
	}
	name := "daybook"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	cmd := exec.CommandContext(ctx, filepath.Join(bin, name), append([]string{"-C", c.Project.Launch}, args...)...)
	cmd.Dir, cmd.Env = filepath.VolumeName(bin)+string(filepath.Separator), []string{}
	for _, name := range slices.Concat(inherited, host.NetworkVariables()) {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	return cmd, nil
}

// BinDir returns the directory of the running binary, where its sibling is too.
func BinDir() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(self); err == nil { // it may have been replaced since it started
		self = resolved
	}
	return filepath.Dir(self), nil
}

// lastWords returns the error with which a service ended.
func lastWords(log string) string {
	const prefix = "daybook: "
	if i := strings.LastIndex("\n"+log, "\n"+prefix); i >= 0 {
		return strings.TrimSpace(log[i+len(prefix):])
	}
	return "it ended unexpectedly"
}
