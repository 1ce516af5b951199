package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/project"
)

const ms = time.Millisecond

// A fakeService answers the hook's calls. It gets a channel that is closed when the process would exit.
type fakeService func(ctx context.Context, e *host.Event, exited <-chan struct{}) (host.Reply, error)

// silent never answers, and gives up when it is told to.
func silent(ctx context.Context, _ *host.Event, _ <-chan struct{}) (host.Reply, error) {
	<-ctx.Done()
	return host.Reply{}, ctx.Err()
}

// stuck stands for a call that no context can interrupt.
func stuck(_ context.Context, _ *host.Event, exited <-chan struct{}) (host.Reply, error) {
	<-exited
	return host.Reply{}, nil
}

// judging asks for five more seconds after 100 ms, and leaves the second call to then.
func judging(then fakeService) fakeService {
	return func(ctx context.Context, e *host.Event, exited <-chan struct{}) (host.Reply, error) {
		if e.Extended {
			return then(ctx, e, exited)
		}
		time.Sleep(100 * ms)
		return host.Reply{ExtendDeadline: 5 * time.Second}, nil
	}
}

// An outcome is how a hook's run ended.
type outcome struct {
	after    time.Duration
	watchdog bool // ended it
	printed  string
}

// runHook runs a hook on a fake clock, in a new project. The input arrives after a delay.
func runHook(t *testing.T, kind host.Kind, inputDelay time.Duration, service fakeService) (o outcome) {
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "home"))
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", claude.Host{}.Profile().LaunchVariable} {
		t.Setenv(name, "")
	}
	require.NoError(t, os.MkdirAll(filepath.Join(dir, project.MemoryDir), 0o700))
	synctest.Test(t, func(*testing.T) {
		started, exited := time.Now(), make(chan struct{})
		stdin, input := io.Pipe()
		arrival := time.AfterFunc(inputDelay, func() { fmt.Fprintf(input, `{"hook_event_name": %q, "cwd": %q}`, kind, dir) })
		defer arrival.Stop()
		h := hook{
			dialect: claude.Host{},
			call: func(ctx context.Context, _ project.Project, e *host.Event) (host.Reply, error) {
				return service(ctx, e, exited)
			},
			exit: func() { close(exited); _ = stdin.Close() },
		}
		var stdout strings.Builder
		_ = h.run(stdin, &stdout) // it fails when the watchdog cuts its input short
		o.after, o.printed = time.Since(started), stdout.String()
		select {
		case <-exited:
			o.watchdog = true
		default:
		}
	})
	return o
}

func TestTheHookEndsWithinItsDeadline(t *testing.T) {
	const told = `{"systemMessage":"daybook: memories are not being recalled: context deadline exceeded"}` + "\n"
	for name, c := range map[string]struct {
		kind       host.Kind
		inputDelay time.Duration
		service    fakeService
		want       outcome
	}{
		"input that never comes":      {host.Prompt, time.Hour, silent, outcome{after: 450 * ms, watchdog: true}},
		"silent at a prompt":          {host.Prompt, 0, silent, outcome{after: 1920 * ms, printed: told}},
		"silent at a start":           {host.SessionStart, 0, silent, outcome{after: 1920 * ms, printed: told}},
		"silent at a tool":            {host.BeforeTool, 0, silent, outcome{after: 420 * ms}},
		"silent at the end":           {host.SessionEnd, 0, silent, outcome{after: 420 * ms}},
		"slow input counts":           {host.TurnEnd, 300 * ms, silent, outcome{after: 420 * ms}},
		"stuck at a prompt":           {host.Prompt, 0, stuck, outcome{after: 1960 * ms, watchdog: true}},
		"stuck at the end of a turn":  {host.TurnEnd, 0, stuck, outcome{after: 460 * ms, watchdog: true}},
		"silent after an extension":   {host.Prompt, 0, judging(silent), outcome{after: 6920 * ms, printed: told}},
		"stuck after an extension":    {host.Prompt, 0, judging(stuck), outcome{after: 6960 * ms, watchdog: true}},
		"only one extension is given": {host.Prompt, 0, judging(asksAgain), outcome{after: 100 * ms}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, runHook(t, c.kind, c.inputDelay, c.service)) })
	}
}

func asksAgain(context.Context, *host.Event, <-chan struct{}) (host.Reply, error) {
	return host.Reply{ExtendDeadline: time.Hour}, nil
}

func TestTheJudgeMayAnswerAfterTheUsualDeadline(t *testing.T) {
	o := runHook(t, host.Prompt, 0, judging(func(ctx context.Context, e *host.Event, _ <-chan struct{}) (host.Reply, error) {
		time.Sleep(4 * time.Second)
		until, _ := ctx.Deadline()
		assert.Equal(t, until.UnixMilli(), e.Deadline, "the service is told how long the hook waits")
		assert.False(t, e.Abandoned())
		return host.Reply{Context: "judged"}, ctx.Err()
	}))
	assert.Equal(t, 4100*ms, o.after)
	assert.Contains(t, o.printed, `"additionalContext":"judged"`)
}
