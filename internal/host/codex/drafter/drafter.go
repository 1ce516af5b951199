// Package drafter asks a model one question through Codex CLI, on a session's login.
//
// The client cannot be run without any tool. It gets none that reads or runs anything, and the one that is left,
// for patches, is in a read-only sandbox.
package drafter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/host/program"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// Drafter is the contract.Drafter of Codex CLI, together with codex.Host.
type Drafter struct{}

// LoginAt returns the login of this process. A project's settings cannot choose Codex CLI's provider.
func (Drafter) LoginAt(string) host.Login { return codex.Login() }

// Check returns the login as it is, since the hook has found out all that can be.
func (Drafter) Check(login host.Login) host.Login { return login }

// CanAsk reports whether the client is on a login's PATH.
func (Drafter) CanAsk(login host.Login) bool { return client(login).Path() != "" }

func client(login host.Login) program.Client {
	return program.Client{Name: codex.Program, Login: login}
}

// confined returns the arguments of a run that saves no session, and has no hooks and nearly no tools.
func confined() []string {
	args := []string{
		"exec", "--json", "--ephemeral", "--ignore-user-config", "--skip-git-repo-check", "--sandbox", "read-only",
		"-c", `approval_policy="never"`, "-c", `web_search="disabled"`, "-c", "agents.enabled=false", "-c", "project_doc_max_bytes=0",
	}
	for feature := range strings.FieldsSeq("hooks plugins apps shell_tool view_image goals sleep_tool multi_agent image_generation tool_suggest") {
		args = append(args, "--disable", feature)
	}
	return args
}

// Ask runs the client once, in an empty folder. It reports no cost, since the client gives none.
func (Drafter) Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error) {
	r, err := routeFor(login, q.Model)
	if err != nil {
		return model.Answer{}, err
	}
	dir, err := os.MkdirTemp("", "daybook-drafter")
	if err != nil {
		return model.Answer{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover temporary folder is no reason to lose a paid answer
	file := filepath.Join(dir, "instructions.md")
	if err := os.WriteFile(file, []byte(instructions(q)), 0o600); err != nil {
		return model.Answer{}, err
	}
	args := slices.Concat(confined(), r.args, setting("model_instructions_file", file), []string{"-"})
	stdout, stderr, err := client(login).Run(ctx, program.Call{Args: args, Env: r.env, Dir: dir, Stdin: q.Prompt})
	answer := model.Answer{Model: r.model}
	switch t := readTurn(stdout); {
	case t.completed:
		answer.Text, err = t.object()
		return answer, err
	case ctx.Err() != nil:
		return answer, context.Cause(ctx)
	case t.failure != "":
		return answer, explain(t.failure)
	case err != nil:
		return answer, fmt.Errorf("codex failed (%w): %s", err, plain.Line(string(stderr)))
	}
	return answer, errors.New("codex ended without an answer")
}

// instructions has the schema in words. The client would send one as strict, and OpenAI's API then refuses a
// schema with optional members.
func instructions(q model.Question) string {
	return q.SystemWithSchema() + "\nUse no tool.\n"
}

// CheckClient says why the client on the PATH cannot draft.
func (Drafter) CheckClient(ctx context.Context) error {
	help, stderr, err := client(codex.Login()).Run(ctx, program.Call{Args: []string{"exec", "--help"}})
	if err != nil {
		return fmt.Errorf("run codex: %w %s", err, plain.Line(string(stderr)))
	}
	for _, arg := range confined() {
		if strings.HasPrefix(arg, "--") && !strings.Contains(string(help), arg) {
			return fmt.Errorf("this Codex CLI has no option %s, which a drafter needs; update it", arg)
		}
	}
	return nil
}
