// Package demo walks through daybook's main job with the real binaries, in a scratch project and a
// scratch home that it removes afterwards.
package demo

import (
	"bytes"
	"context"
	_ "embed" // for the sample record
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

//go:embed runbook.json
var runbook []byte

// A Step is one thing that the demo did, and what came of it.
type Step struct {
	About  string `json:"about,omitempty"`
	Action string `json:"action"`
	Output string `json:"output"`
}

// Run plays the demo with the binaries in binDir, and reports each step as it ends.
func Run(ctx context.Context, binDir string, report func(Step)) (err error) {
	temp, err := os.MkdirTemp("", "daybook-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temp)) }()
	dir, err := filepath.EvalSymlinks(temp)
	if err != nil {
		return err
	}
	t := &tour{ctx: ctx, bin: binDir, home: dir, project: filepath.Join(dir, "shop"), report: report}
	views := filepath.Join(t.project, project.MemoryDir)
	t.err = durable.WriteFile(filepath.Join(views, "runbooks", "fix-pool-exhaustion.json"), runbook, 0o600)
	defer func() {
		t.ctx = context.WithoutCancel(ctx)
		_, stopErr := t.exec("daybook", nil, "stop")
		err = errors.Join(err, stopErr)
	}()

	t.daybook("This project has a file that claude-memory left. It is adopted as it is.", "list")
	t.daybook("Save what the team decided.", "save", "-c", "decision", "Store orders in PostgreSQL because we need transactions")
	t.daybook("", "save", "-c", "decision", "Poll the carriers every minute for tracking events")
	t.daybook("Saying it again adds nothing.", "save", "-c", "decision", "store orders in PostgreSQL because we need transactions.")
	t.prompt("On each prompt, Claude Code runs the hook, and the model gets what fits.", "The worker logs 'too many clients already' again")
	t.prompt("Most prompts get nothing.", "Rename this variable and run the tests")
	t.daybook("Things change.", "retire", "poll-the-carriers", "--reason", "Carriers push events now")
	t.daybook("Who retired what, when and why?", "audit", "--type", "memory.retired")
	t.err = errors.Join(t.err, os.RemoveAll(views))
	t.daybook("The files were just deleted. They are only a view of the journal.", "replay")
	t.daybook("", "list", "--status", "all")
	return t.err
}

// A tour does nothing more after its first error.
type tour struct {
	ctx                context.Context
	bin, home, project string
	report             func(Step)
	err                error
}

func (t *tour) daybook(about string, args ...string) {
	action := []string{"$ daybook"}
	for _, arg := range args {
		action = append(action, plain.ShellWord(arg))
	}
	t.step(about, strings.Join(action, " "), func() (string, error) { return t.exec("daybook", nil, args...) })
}

func (t *tour) prompt(about, prompt string) {
	t.step(about, "> "+prompt, func() (string, error) {
		payload, _ := json.Marshal(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: "demo", Cwd: t.project, Prompt: prompt})
		printed, err := t.exec("daybook-hook", payload)
		if err != nil || printed == "" {
			return "(no memory)\n", err
		}
		var out hookapi.Output
		if err := json.Unmarshal([]byte(printed), &out); err != nil || out.Specific == nil {
			return "", fmt.Errorf("the hook printed %s", printed)
		}
		return out.Specific.AdditionalContext + "\n", nil
	})
}

func (t *tour) step(about, action string, do func() (string, error)) {
	if t.err != nil {
		return
	}
	var output string
	output, t.err = do()
	if t.err == nil {
		t.report(Step{about, action, output})
	}
}

func (t *tour) exec(name string, stdin []byte, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.ctx, filepath.Join(t.bin, name), args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = t.project, bytes.NewReader(stdin), &stderr
	cmd.Env = []string{"HOME=" + t.home, "USERPROFILE=" + t.home, "XDG_RUNTIME_DIR=" + t.home, "GIT_AUTHOR_NAME=you"}
	for _, name := range []string{"GOCOVERDIR", "DAYBOOK_PATIENCE"} { // which only the builds for tests read
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", name, strings.Join(args, " "), err, &stderr)
	}
	return string(out), nil
}
