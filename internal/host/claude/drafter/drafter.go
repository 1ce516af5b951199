// Package drafter asks a model one question through the Claude Code client, on a session's login.
package drafter

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// Program is the name of the client on the PATH.
const Program = "claude"

// Client is Claude Code, run without tools, hooks or a saved session.
type Client struct {
	// Login is laid over the few variables that the client takes from this process.
	Login []string
}

func (c Client) environ() (env []string) {
	for _, name := range []string{"HOME", "PATH", "TMPDIR", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "USERPROFILE", "SystemRoot"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	// Managed hooks run even in safe mode, so ours are switched off as well.
	return slices.Concat(env, c.Login, []string{"DAYBOOK_DISABLE=1", "CLAUDE_CODE_MAX_RETRIES=0"})
}

// Path returns the client's program, or "" if the login's PATH has none. Relative entries, which a
// repository could fill, do not count.
func (c Client) Path() string {
	var dirs string
	for _, variable := range c.environ() {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			dirs = value
		}
	}
	for _, dir := range filepath.SplitList(dirs) {
		if path, err := exec.LookPath(filepath.Join(dir, Program)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}

// Ask runs the client once. Nothing that it starts outlives the call, or this process.
func (c Client) Ask(ctx context.Context, q model.Question) (model.Answer, error) {
	path := c.Path()
	if path == "" {
		return model.Answer{}, errors.New("claude is not on the PATH; install it, or set capture.drafter to extract")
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
	case err != nil:
		return model.Answer{}, fmt.Errorf("claude failed (%w): %s", err, plain.Line(stderr.data.String()))
	}
	return model.Answer{}, errors.New("claude did not print a JSON result")
}

type result struct {
	Failed  bool                `json:"is_error"`
	Subtype string              `json:"subtype"`
	Status  int                 `json:"api_error_status"`
	Text    string              `json:"result"`
	Output  *json.RawMessage    `json:"structured_output"`
	USD     float64             `json:"total_cost_usd"`
	Models  map[string]struct{} `json:"modelUsage"`
}

// answer trusts neither the exit code nor the subtype: both can claim success for a failure.
func (r result) answer(asked string) (model.Answer, error) {
	a := model.Answer{Model: asked, USD: max(0, r.USD)}
	for name := range r.Models {
		if strings.Contains(name, asked) {
			a.Model = name
		}
	}
	switch {
	case r.Status != 0:
		return a, model.Refusal(r.Status, r.Text, "log in to Claude Code again")
	case r.Failed:
		return a, fmt.Errorf("claude failed: %s", plain.Line(cmp.Or(r.Text, r.Subtype)))
	case r.Output == nil:
		return a, model.ErrProse
	}
	a.Text = string(*r.Output)
	return a, nil
}

// capped keeps the first model.MaxReply bytes.
type capped struct{ data bytes.Buffer }

func (c *capped) Write(p []byte) (int, error) {
	c.data.Write(p[:min(len(p), model.MaxReply-c.data.Len())])
	return len(p), nil
}
