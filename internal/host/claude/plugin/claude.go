package plugin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"daybook/internal/lib/plain"
)

// patience bounds one "claude plugin" command, which normally takes half a second.
const patience = time.Minute

// A command is the arguments of "claude plugin". It can be run, or printed for the user to run.
type command []string

// String returns the command line, quoted for a POSIX shell.
func (c command) String() string {
	line := []string{"claude", "plugin"}
	for _, arg := range c {
		line = append(line, plain.ShellWord(arg))
	}
	return strings.Join(line, " ")
}

// run returns the command's output. Its error carries what claude said went wrong.
func (c command) run(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("no answer in time; try it in a terminal"))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "claude", append([]string{"plugin"}, c...)...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); err != nil {
		said := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(stdout.String()), "no message")
		return nil, fmt.Errorf("%s: %w: %s", c, cmp.Or(context.Cause(ctx), err), said)
	}
	return stdout.Bytes(), nil
}

// A listing is one entry of "claude plugin list": a plugin installed in one scope.
type listing struct {
	ID          string `json:"id"` // name@marketplace
	Version     string `json:"version"`
	Scope       string `json:"scope"`
	Enabled     bool   `json:"enabled"`
	ProjectPath string `json:"projectPath"` // for the scopes "project" and "local"
}

// A marketplace is one entry of "claude plugin marketplace list".
type marketplace struct {
	Name string `json:"name"`
}

// list runs a command that lists things and decodes its answer.
func list[T listing | marketplace](ctx context.Context, args ...string) ([]T, error) {
	c := command(append(args, "--json"))
	out, err := c.run(ctx)
	if err != nil {
		return nil, err
	}
	var entries []T
	if err := json.Unmarshal(out, &entries); err != nil {
		return nil, fmt.Errorf(`%s: %w; upgrade Claude Code with "claude update"`, c, err)
	}
	return entries, nil
}

func haveClaude() bool {
	_, err := exec.LookPath("claude")
	return err == nil
}
