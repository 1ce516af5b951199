package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"daybook/internal/api/rpc"
	"daybook/internal/lib/version"
	"daybook/internal/project"
)

// startTimeout is generous, since a service that repairs its journal does so before it listens.
const startTimeout = 2 * time.Minute

// inherited is all that a service sees of its starter's environment, which may hold API keys.
var inherited = []string{
	"HOME", "PATH", "TMPDIR", "TZ", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
	"USERPROFILE", "SystemRoot", "TEMP", // Windows
	"GOCOVERDIR", "GORACE", // instrumented builds
}

func (c Client) connect(ctx context.Context) (*rpc.Conn, Info, error) {
	dir, mine := c.Project.JournalDir, version.Current()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	// The binary that gets started decides on a handover. If it declines, the old service will do.
	for tried := false; ; {
		conn, info := dial(dir)
		outdated := conn != nil && !tried && mine.Newer(info.Version)
		if conn != nil && !outdated {
			return conn, info, nil
		}
		var err error
		if outdated {
			conn.Close()
		}
		if outdated || !Running(dir) {
			tried, err = c.start(ctx, info)
		} else if !startInProgress(dir) {
			err = info.foreign()
		}
		if err = cmp.Or(c.checkMoved(), err, pause(ctx, info)); err != nil {
			return nil, info, err
		}
	}
}

func startInProgress(dir string) bool { return isLocked(filepath.Join(dir, startLock)) }

// start runs a service to follow the one that last wrote info, and waits until it listens or exits.
// It does nothing if another client is doing the same.
func (c Client) start(ctx context.Context, last Info) (tried bool, err error) {
	dir := c.Project.JournalDir
	unwritable := func(err error) error {
		return fmt.Errorf("start the service: %w; it needs to write in %s, and meanwhile the memories are the files in %s",
			err, dir, project.MemoryDir)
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
	bin, err := BinDir()
	if err != nil {
		return nil, err
	}
	name := "daybook"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	cmd := exec.Command(filepath.Join(bin, name), "-C", c.Project.Launch, "serve")
	cmd.Dir, cmd.Env, cmd.Stderr = filepath.VolumeName(bin)+string(filepath.Separator), []string{}, log
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	detach(cmd)
	return cmd, cmd.Start()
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
