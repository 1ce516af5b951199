// Package drafter asks a model one question through Gemini CLI, on a session's login and with no tools.
package drafter

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/host/program"
	"daybook/internal/lib/plain"
	"daybook/internal/model"
)

// Drafter is the contract.Drafter of Gemini CLI, together with gemini.Host.
type Drafter struct{}

// LoginAt returns the login of a command that a person runs for a folder.
func (Drafter) LoginAt(launch string) host.Login { return gemini.Login(launch) }

// Check returns the login as it is, since the hook has found out all that can be.
func (Drafter) Check(login host.Login) host.Login { return login }

// CanAsk reports whether the client is on a login's PATH.
func (Drafter) CanAsk(login host.Login) bool { return client(login).Path() != "" }

func client(login host.Login) program.Client {
	return program.Client{Name: gemini.Program, Login: login}
}

// arguments returns those of a run without extensions or MCP servers, whose prompt is its input.
func arguments(modelName, session string) []string {
	return []string{
		"--model", modelName, "--session-id", session, "--output-format", "json",
		"--extensions", "none", "--allowed-mcp-server-names", "none", "--approval-mode", "default",
	}
}

// Ask runs the client once. It reports no cost, since the client gives none.
func (Drafter) Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error) {
	workspace, err := prepareWorkspace()
	if err != nil {
		return model.Answer{}, fmt.Errorf("prepare a folder for gemini: %w", err)
	}
	scratch, err := os.MkdirTemp("", "daybook-drafter")
	if err != nil {
		return model.Answer{}, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // a leftover temporary folder is no reason to lose a paid answer
	system := filepath.Join(scratch, "system.md")
	// The client takes a schema only from its settings, which all calls share.
	if err := os.WriteFile(system, []byte(q.SystemWithSchema()), 0o600); err != nil {
		return model.Answer{}, err
	}
	session, answer := rand.Text(), model.Answer{Model: modelFor(q.Model)}
	defer removeSession(login, session)
	stdout, stderr, err := client(login).Run(ctx, program.Call{
		Args: arguments(answer.Model, session), Dir: workspace, Stdin: asText(q.Prompt),
		Env: []string{
			"GEMINI_SYSTEM_MD=" + system, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_SANDBOX=false",
			"GEMINI_CLI_NO_RELAUNCH=true", // which would start Node.js twice
			"NO_BROWSER=true",             // for a login that has expired
			"TMPDIR=" + scratch,           // where the report of an error goes, with the whole prompt
		},
	})
	switch {
	case err == nil:
		answer.Text, err = readAnswer(stdout)
	case ctx.Err() == nil:
		err = explain(err, stdout, stderr)
	}
	return answer, err
}

// modelFor returns the client's name for the current model of a size. Any but Gemini's own names count as the smallest.
func modelFor(name string) string {
	switch {
	case strings.HasPrefix(name, "gemini-"):
		return name
	case strings.Contains(name, "sonnet"), strings.Contains(name, "opus"):
		return "pro"
	}
	return "flash"
}

// asText keeps the client from acting on a prompt. It would run one that starts with a slash, and add each file that
// is named after an @.
func asText(prompt string) string { return "\n" + strings.ReplaceAll(prompt, "@", `\@`) }

// CheckClient says why the client on the PATH cannot draft.
func (Drafter) CheckClient(ctx context.Context) error {
	call := program.Call{Args: []string{"--help"}, Env: []string{"GEMINI_CLI_NO_RELAUNCH=true"}}
	help, stderr, err := client(gemini.Login("")).Run(ctx, call)
	if err != nil {
		return fmt.Errorf("run gemini: %w %s", err, plain.Line(string(stderr)))
	}
	for _, arg := range arguments("", "") {
		if strings.HasPrefix(arg, "--") && !strings.Contains(string(help)+string(stderr), arg) {
			return fmt.Errorf("this Gemini CLI has no option %s, which a drafter needs; update it", arg)
		}
	}
	return nil
}
