package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"time"

	"daybook/internal/host/codex"
	"daybook/internal/host/program"
	"daybook/internal/host/setup"
)

// Inspect changes nothing, and returns what keeps the installation from working for b.
func (Installer) Inspect(ctx context.Context, b setup.Build) ([]setup.Advice, error) {
	reinstall := func(text string) ([]setup.Advice, error) {
		return []setup.Advice{{Text: text, Commands: []string{"daybook install " + codex.Program}}}, nil
	}
	hooks, config, err := open()
	if err != nil {
		return nil, err
	}
	settings, err := readSettings(config)
	if err != nil {
		return nil, err
	}
	commands, want := hooks.HookCommands(), b.HookCommand(codex.Program)
	other := slices.IndexFunc(commands, func(command string) bool { return command != want })
	switch {
	case len(commands) == 0:
		return setup.NotInstalled(codex.Host{}.Profile()), nil
	case other >= 0:
		return reinstall("Codex CLI's hooks run " + commands[other] + ", not this daybook's.")
	case len(commands) != len(hookGroups(b)):
		return reinstall("Some of daybook's hooks are missing from " + codex.HooksFile() + ", or are there twice.")
	case settings.Servers[codex.Server].Command != b.CLI():
		return reinstall("Codex CLI does not have this daybook's MCP server.")
	case off(settings.Features.Hooks):
		return settings.obstacles(), nil
	}
	return append(settings.obstacles(), inspectTrust(ctx, want)...), nil
}

func askForTrust() setup.Advice {
	return setup.Advice{
		Text: `Codex CLI runs daybook's hooks only once you trust them, and "codex exec" skips them without a word until then. ` +
			"Start it, and trust them when it asks:",
		Commands: []string{codex.Program},
	}
}

// inspectTrust says whether the client will run the hooks with this command.
func inspectTrust(ctx context.Context, command string) []setup.Advice {
	hooks, err := listHooks(ctx)
	if err != nil {
		return []setup.Advice{{Text: "Codex CLI could not be asked whether it trusts daybook's hooks: " + err.Error()}}
	}
	ours := slices.DeleteFunc(hooks, func(h listedHook) bool { return h.Command != command })
	switch {
	case len(ours) == 0:
		return []setup.Advice{{Text: "Codex CLI does not load " + codex.HooksFile() + ". That file has a mistake, or an administrator allows no hooks of users."}}
	case slices.ContainsFunc(ours, func(h listedHook) bool { return h.Trust != "trusted" && h.Trust != "managed" }):
		return []setup.Advice{askForTrust()}
	case slices.ContainsFunc(ours, func(h listedHook) bool { return !h.Enabled }):
		return []setup.Advice{{Text: "Some of daybook's hooks are switched off in Codex CLI. Switch them on there with /hooks."}}
	}
	return nil
}

// A listedHook is a hook as the client sees it.
type listedHook struct {
	Command string `json:"command"`
	Enabled bool   `json:"enabled"`
	Trust   string `json:"trustStatus"`
}

const listRequest = `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"daybook","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{}}
`

// listHooks asks the client's app server, which answers only while its input stays open.
func listHooks(ctx context.Context) ([]listedHook, error) {
	client := program.Client{Name: codex.Program, Login: codex.Login()}
	if client.Path() == "" {
		return nil, errors.New("codex is not on the PATH")
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, client.Path(), "app-server")
	cmd.Env, cmd.WaitDelay = client.Environ(), time.Second
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = replies.Close() }) // A child of the client could keep it open.
	defer func() {
		_ = requests.Close()
		_ = cmd.Wait()
	}()
	if _, err := io.WriteString(requests, listRequest); err != nil {
		return nil, err
	}
	return readHooks(replies)
}

func readHooks(replies io.Reader) (hooks []listedHook, err error) {
	for dec := json.NewDecoder(replies); ; {
		var reply struct {
			ID     int
			Error  struct{ Message string }
			Result struct {
				Data []struct{ Hooks []listedHook }
			}
		}
		if err := dec.Decode(&reply); err != nil {
			return nil, fmt.Errorf("read its answer: %w", err)
		}
		if reply.Error.Message != "" {
			return nil, errors.New(reply.Error.Message)
		}
		if reply.ID != 2 {
			continue
		}
		for _, folder := range reply.Result.Data {
			hooks = append(hooks, folder.Hooks...)
		}
		return hooks, nil
	}
}
