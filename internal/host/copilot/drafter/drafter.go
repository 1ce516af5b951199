// Package drafter asks a model one question through Copilot CLI, on a session's login and with no tools.
//
// The client has no option to leave out the user's hooks, plugins and MCP servers, or to save no session. So it gets
// a folder of its own for one call, which shares only the stored login with the user's.
package drafter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
	"daybook/internal/host/program"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// Drafter is the contract.Drafter of Copilot CLI, together with copilot.Host.
type Drafter struct{}

// LoginAt returns the login of this process. A project's settings cannot choose Copilot CLI's account.
func (Drafter) LoginAt(string) host.Login { return copilot.Login() }

// Check returns the login as it is, since the hook has found out all that can be.
func (Drafter) Check(login host.Login) host.Login { return login }

// CanAsk reports whether the client is on a login's PATH.
func (Drafter) CanAsk(login host.Login) bool { return client(login).Path() != "" }

func client(login host.Login) program.Client {
	return program.Client{Name: copilot.Program, Login: login}
}

// confined returns the options of a run that has no tools and shares its session with nobody.
func confined() []string {
	return []string{
		"--available-tools=none", // With no value it would leave every tool on.
		"--output-format=json", "--no-custom-instructions", "--disable-builtin-mcps", "--no-ask-user", "--no-remote-export", "--no-auto-update",
	}
}

// tiers are the client's words for the sizes of model. It then picks one that the user's plan and organisation allow.
var tiers = map[string]string{"haiku": "efficiency", "sonnet": "balance", "opus": "intelligence"}

// modelVariables choose a model of some size, or the one that is named.
func modelVariables(login host.Login, size string) []string {
	switch {
	case login.Get(copilot.ProviderVariable) != "": // Of its models only the user's is known, which the login names.
		return nil
	case tiers[size] != "":
		return []string{"COPILOT_MODEL=auto", "COPILOT_AUTO_TIER=" + tiers[size]}
	}
	return []string{"COPILOT_MODEL=" + size}
}

// Ask runs the client once. It reports no cost, since the client gives none in money.
func (Drafter) Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error) {
	dir, err := os.MkdirTemp("", "daybook-drafter")
	if err != nil {
		return model.Answer{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover temporary folder is no reason to lose a paid answer
	if err := shareLogin(copilot.HomeOf(login), dir); err != nil {
		return model.Answer{}, fmt.Errorf("give copilot its stored login: %w", err)
	}
	env := append(modelVariables(login, q.Model), copilot.HomeVariable+"="+dir)
	stdout, stderr, err := client(login).Run(ctx, program.Call{Args: confined(), Env: env, Dir: dir, Stdin: prompt(q)})
	t := readTurn(stdout)
	answer := model.Answer{Model: t.model}
	switch {
	case err == nil && t.message != "":
		answer.Text, err = t.object()
		return answer, err
	case ctx.Err() != nil:
		return answer, context.Cause(ctx)
	case t.failure != nil:
		return answer, t.failure
	case err != nil:
		return answer, fmt.Errorf("copilot failed (%w): %s", err, plain.Line(string(stderr)))
	}
	return answer, errors.New("copilot ended without an answer")
}

// shareLogin links the file that says who is logged in. The token is in the system's keychain, or else in that file.
func shareLogin(home, dir string) error {
	const name = "config.json"
	stored, err := filepath.Abs(filepath.Join(home, name))
	if err != nil {
		return err
	}
	if _, err := os.Stat(stored); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return os.Symlink(stored, filepath.Join(dir, name))
}

// prompt has the instructions and the schema too, since the client takes them in no other way.
func prompt(q model.Question) string {
	return q.SystemWithSchema() + "\n" + q.Prompt
}

// CheckClient says why the client on the PATH cannot draft.
func (Drafter) CheckClient(ctx context.Context) error {
	help, stderr, err := client(copilot.Login()).Run(ctx, program.Call{Args: []string{"--help"}, Env: []string{"COPILOT_AUTO_UPDATE=false"}})
	if err != nil {
		return fmt.Errorf("run copilot: %w %s", err, plain.Line(string(stderr)))
	}
	for _, option := range confined() {
		if name, _, _ := strings.Cut(option, "="); !strings.Contains(string(help), name) {
			return fmt.Errorf("this Copilot CLI has no option %s, which a drafter needs; update it", name)
		}
	}
	return nil
}
