// Package adapter puts together the parts of the Claude Code adapter that the service uses. They stand
// apart from package claude so that daybook-hook does not link them.
package adapter

import (
	"cmp"
	"context"

	"daybook/internal/api/rpc"
	"daybook/internal/host"
	"daybook/internal/host/claude"
	"daybook/internal/host/claude/drafter"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/host/claude/plugin"
	"daybook/internal/host/claude/transcripts"
	"daybook/internal/host/setup"
	"daybook/internal/model"
	"daybook/internal/project"
)

// Claude is Claude Code, as the service sees it.
type Claude struct {
	claude.Host
	transcripts.Format
}

// CanAsk reports whether the client is on a login's PATH.
func (Claude) CanAsk(login host.Login) bool { return drafter.Client{Login: login}.Path() != "" }

// Ask has the client put one question to a model.
func (Claude) Ask(ctx context.Context, login host.Login, q model.Question) (model.Answer, error) {
	return drafter.Client{Login: login}.Ask(ctx, q)
}

// ReadSubagent returns what Claude Code's files say so far of the subagent in which e happened.
func (Claude) ReadSubagent(e *host.Event) host.SubagentWork { return transcripts.ReadSubagent(e) }

// CheckClient says why the client on the PATH cannot draft.
func (Claude) CheckClient(ctx context.Context) error { return drafter.Client{}.Check(ctx) }

// LoginAt returns the login of a command that a person runs for a folder.
func (Claude) LoginAt(launch string) host.Login { return claude.LoginAt(launch) }

// List returns the transcripts of a project, newest first.
func (Claude) List(ctx context.Context, p project.Project) []string { return transcripts.List(ctx, p) }

// Recognise claims no file, since those that no other host recognises count as Claude Code's.
func (Claude) Recognise(string) (string, bool) { return "", false }

// Install writes the plugin and registers it.
func (Claude) Install(ctx context.Context, b setup.Build) (setup.Report, error) {
	return plugin.Install(ctx, plugin.Dir(), b)
}

// Package writes the plugin into dir.
func (Claude) Package(dir string, b setup.Build) (setup.Report, error) {
	return setup.Report{Dir: dir, Done: []string{"Wrote the plugin to " + dir + ". Load it with claude --plugin-dir."}}, plugin.Write(dir, b)
}

// Uninstall unregisters the plugin and removes it.
func (Claude) Uninstall(ctx context.Context) (setup.Report, error) {
	return plugin.Uninstall(ctx, plugin.Dir())
}

// Installed reports whether the plugin has been written.
func (Claude) Installed() bool { return plugin.Installed(plugin.Dir()) }

// Inspect returns what keeps the plugin from working.
func (Claude) Inspect(ctx context.Context, b setup.Build) ([]setup.Advice, error) {
	return plugin.Inspect(ctx, plugin.Dir(), b)
}

// Refresh brings the plugin in dir up to b.
func (Claude) Refresh(dir string, b setup.Build) error {
	_, err := plugin.Refresh(cmp.Or(dir, plugin.Dir()), b)
	return err
}

// LegacyRelay returns the operation that the first release's daybook-hook calls, answered by handle.
func (Claude) LegacyRelay(handle host.Handler) (name string, serve rpc.Handler) {
	return string(hookapi.Hook), rpc.Serve(func(ctx context.Context, r hookapi.Request) (hookapi.Output, error) {
		return claude.AnswerLegacy(ctx, &r, handle)
	})
}
