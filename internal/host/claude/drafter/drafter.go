// Package drafter asks a model one question through the Claude Code client, on a session's login.
package drafter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"daybook/internal/host/claude"
	"daybook/internal/host/program"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// Client is Claude Code, run without tools, hooks or a saved session.
type Client struct {
	// Login is laid over the few variables that the client takes from this process.
	Login []string
}

func (c Client) program() program.Client { return program.Client{Name: claude.Program, Login: c.Login} }

// Ask runs the client once. Nothing that it starts outlives the call, or this process.
func (c Client) Ask(ctx context.Context, q model.Question) (model.Answer, error) {
	path, err := c.executable()
	if err != nil {
		return model.Answer{}, err
	}
	stdout, stderr, err := c.program().Run(ctx, program.Call{
		Path: path, Stdin: q.Prompt, Env: []string{"CLAUDE_CODE_MAX_RETRIES=0"},
		Args: []string{
			"-p", "--safe-mode", "--strict-mcp-config", "--tools", "", "--no-session-persistence",
			"--model", q.Model, "--system-prompt", q.System, "--output-format", "json", "--json-schema", q.Schema, "--max-turns", "3",
		},
	})
	var r result
	switch {
	case json.Unmarshal(stdout, &r) == nil: // a whole answer is paid for, even if ctx has ended since
		return r.answer(q.Model)
	case ctx.Err() != nil:
		return model.Answer{}, context.Cause(ctx)
	case err != nil && strings.Contains(string(stderr), "unknown option"):
		return model.Answer{}, fmt.Errorf("claude failed (%s): %w", plain.Line(string(stderr)), errTooOld)
	case err != nil:
		return model.Answer{}, fmt.Errorf("claude failed (%w): %s", err, plain.Line(string(stderr)))
	}
	return model.Answer{}, errors.New("claude did not print a JSON result")
}
