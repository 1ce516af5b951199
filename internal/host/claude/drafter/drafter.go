// Package drafter asks a model one question through the Claude Code client, on a session's login.
package drafter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// Client is Claude Code, run without tools, hooks or a saved session.
type Client struct {
	// Login is laid over the few variables that the client takes from this process.
	Login []string
}

// inherited are the variables that the client takes from this process. The macOS keychain needs USER.
var inherited = []string{
	"HOME", "PATH", "TMPDIR", "USER", "LOGNAME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR",
	"USERPROFILE", "SystemRoot", "TEMP", "APPDATA", "LOCALAPPDATA", // Windows
}

func (c Client) environ() (env []string) {
	if u, err := user.Current(); err == nil { // unless a later variable says otherwise
		env = []string{"USER=" + u.Username}
	}
	names := inherited
	if len(c.Login) == 0 { // a session that has no proxy needs none
		names = slices.Concat(names, host.NetworkVariables())
	}
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	// Managed hooks run even in safe mode, so ours are switched off as well.
	return slices.Concat(env, c.Login, []string{"DAYBOOK_DISABLE=1", "CLAUDE_CODE_MAX_RETRIES=0"})
}

// Ask runs the client once. Nothing that it starts outlives the call, or this process.
func (c Client) Ask(ctx context.Context, q model.Question) (model.Answer, error) {
	path, err := c.executable()
	if err != nil {
		return model.Answer{}, err
	}
	cmd := exec.CommandContext(ctx, path, "-p", "--safe-mode", "--strict-mcp-config", "--tools", "", "--no-session-persistence",
		"--model", q.Model, "--system-prompt", q.System, "--output-format", "json", "--json-schema", q.Schema, "--max-turns", "3")
	var stdout, stderr capped
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(q.Prompt), &stdout, &stderr
	cmd.Env, cmd.Dir, cmd.WaitDelay = c.environ(), filepath.VolumeName(path)+string(filepath.Separator), time.Second
	release, err := killWithParent(cmd)
	if err != nil {
		return model.Answer{}, fmt.Errorf("start claude: %w", err)
	}
	defer release()
	err = cmd.Run()
	var r result
	switch {
	case json.Unmarshal(stdout.data.Bytes(), &r) == nil: // a whole answer is paid for, even if ctx has ended since
		return r.answer(q.Model)
	case ctx.Err() != nil:
		return model.Answer{}, context.Cause(ctx)
	case err != nil && strings.Contains(stderr.data.String(), "unknown option"):
		return model.Answer{}, fmt.Errorf("claude failed (%s): %w", plain.Line(stderr.data.String()), errTooOld)
	case err != nil:
		return model.Answer{}, fmt.Errorf("claude failed (%w): %s", err, plain.Line(stderr.data.String()))
	}
	return model.Answer{}, errors.New("claude did not print a JSON result")
}

// capped keeps the first model.MaxReply bytes.
type capped struct{ data bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.data.Write(p[:min(len(p), model.MaxReply-c.data.Len())])
	return len(p), nil
}
