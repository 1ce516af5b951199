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
	"daybook/internal/model"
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

// RefreshPlugin brings the plugin in dir up to this build. An empty dir stands for the folder that
// "daybook install" writes.
func (Claude) RefreshPlugin(dir string) error {
	build, err := plugin.Current()
	if err != nil {
		return err
	}
	_, err = plugin.Refresh(cmp.Or(dir, plugin.Dir()), build)
	return err
}

// LegacyRelay returns the operation that the first release's daybook-hook calls, answered by handle.
func (Claude) LegacyRelay(handle host.Handler) (name string, serve rpc.Handler) {
	return string(hookapi.Hook), rpc.Serve(func(ctx context.Context, r hookapi.Request) (hookapi.Output, error) {
		return claude.AnswerLegacy(ctx, &r, handle)
	})
}
