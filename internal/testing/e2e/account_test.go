//go:build e2e

package e2e

import (
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/mockapi"
	"daybook/internal/testing/sandbox"
)

const aDecision = "We decided to keep the cache in SQLite because it is simple."

var drafting = mockapi.Offers(mockapi.StructuredOutput)

// newSubscriber returns a host that captures, and whose client has a stored login and no key.
func newSubscriber(t *testing.T) *host {
	h := newHost(t)
	h.Env = slices.DeleteFunc(h.Env, func(variable string) bool { return strings.HasPrefix(variable, "ANTHROPIC_API_KEY=") })
	h.Write(filepath.Join(h.Home, ".claude/.credentials.json"),
		`{"claudeAiOauth":{"accessToken":"stored","refreshToken":"dummy","expiresAt":9999999999999,"scopes":["user:inference"],"subscriptionType":"max"}}`)
	h.Run("daybook", "install")
	h.Run("daybook", "config", "set", "--user", "capture.unattended", "true")
	h.api.Always(drafting, mockapi.Use(mockapi.StructuredOutput, `{"drafts":[],"memories":[]}`))
	return h
}

// accounts returns the credentials of the requests that match, without repeats.
func (h *host) accounts(match mockapi.Match) (used []string) {
	for _, r := range h.api.Requests(match) {
		used = append(used, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	}
	return slices.Compact(slices.Sorted(slices.Values(used)))
}

func (h *host) captureStatus() api.CaptureStatus {
	h.Run("daybook", "wait")
	return sandbox.JSON[api.Status](h.Sandbox, "status").Capture
}

func TestATokensSessionIsDraftedOnlyWithThatToken(t *testing.T) {
	h := newSubscriber(t)
	h.Run("daybook", "save", "-c", "decision", "A memory that lacks cues")
	without := h.Env
	with := append(slices.Clone(without), "CLAUDE_CODE_OAUTH_TOKEN=token")
	h.Env = with
	h.ask(aDecision)
	h.Env = without
	assert.Contains(t, h.captureStatus().Waiting, "CLAUDE_CODE_OAUTH_TOKEN")
	h.Run("daybook", "stop")
	assert.Contains(t, h.Try("", "daybook", "capture").Stdout, "capture.stored_login")
	assert.Empty(t, h.accounts(drafting))

	h.Env = with
	h.Run("daybook", "capture")
	assert.Equal(t, []string{"token"}, h.accounts(drafting))
	assert.Equal(t, []string{"token"}, h.accounts(mockapi.Any))
}

func TestAProjectsKeyHelperKeepsCaptureWaitingUntilTheUserChooses(t *testing.T) {
	h := newSubscriber(t)
	h.Write(".claude/settings.json", `{"apiKeyHelper": "echo helper"}`)
	h.ask(aDecision)
	assert.Contains(t, h.captureStatus().Waiting, "apiKeyHelper")
	assert.Contains(t, h.Try("", "daybook", "capture").Stderr, "apiKeyHelper")
	assert.Contains(t, h.Try("", "daybook", "doctor").Stdout, "apiKeyHelper")
	assert.Equal(t, []string{"helper"}, h.accounts(mockapi.Any))
	assert.Empty(t, h.accounts(drafting))

	h.Run("daybook", "config", "set", "--user", "capture.stored_login", "true")
	assert.Zero(t, h.captureStatus().Pending)
	assert.Equal(t, []string{"stored"}, h.accounts(drafting))
}

func TestALoginInTheUsersSettingsServesTheDrafterToo(t *testing.T) {
	for account, setting := range map[string]string{
		"stored": `"language": "English"`, "helper": `"apiKeyHelper": "echo helper"`, "token": `"env": {"CLAUDE_CODE_OAUTH_TOKEN": "token"}`,
	} {
		t.Run(account, func(t *testing.T) {
			h := newSubscriber(t)
			path := filepath.Join(h.Home, ".claude/settings.json")
			h.Write(path, strings.Replace(h.Read(path), "{", "{"+setting+",", 1))
			h.ask(aDecision)
			assert.Empty(t, h.captureStatus().Waiting)
			assert.Equal(t, []string{account}, h.accounts(drafting))
			assert.Equal(t, []string{account}, h.accounts(mockapi.Any))
		})
	}
}

func TestASubscriptionsLimitSetsTheNextTry(t *testing.T) {
	h := newSubscriber(t)
	reset := time.Now().Add(50 * time.Hour).Truncate(time.Hour)
	h.api.Always(drafting, mockapi.Reply{Status: http.StatusTooManyRequests, Text: "limit", Header: http.Header{
		"Anthropic-Ratelimit-Unified-Status":               {"rejected"},
		"Anthropic-Ratelimit-Unified-Reset":                {strconv.FormatInt(reset.Unix(), 10)},
		"Anthropic-Ratelimit-Unified-Representative-Claim": {"seven_day"},
	}})
	h.ask(aDecision)
	assert.Contains(t, h.captureStatus().Error, "next retry at "+reset.Add(time.Minute).UTC().Format(time.RFC3339))
}

func TestMemoriesSavedInAWorktreeHaveItsBranch(t *testing.T) {
	h := newSubscriber(t)
	h.Run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Start")
	h.api.Once(drafting, mockapi.Use(mockapi.StructuredOutput, `{"drafts":[{"action":"create","evidence":["`+aDecision+`"],"record":{"category":"decision",
		"title":"The cache","content":{"status":"accepted","context":"A cache","decision":"SQLite","rationale":["simple"]}}}]}`))
	h.api.Once(mainLoop, mockapi.Use("EnterWorktree", `{"name":"feature"}`),
		mockapi.Use(hookapi.ToolPrefix+"save", `{"category":"constraint","text":"Pallets are heavy"}`), mockapi.Say("Done."))
	h.ask(aDecision, "--allowedTools", "EnterWorktree")
	h.Run("daybook", "wait")
	for _, id := range []string{"the-cache", "pallets-are-heavy"} {
		revisions := sandbox.JSON[api.Provenance](h.Sandbox, "why", id).Revisions
		require.Len(t, revisions, 1)
		assert.Equal(t, "worktree-feature", revisions[0].Branch, id)
	}
}
