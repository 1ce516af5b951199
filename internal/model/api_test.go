package model

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/secrets"
)

const testKey = "dummy-key"

// serve returns an API whose requests go to the handler.
func serve(t *testing.T, handler http.HandlerFunc) API {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	api := API{KeyFile: filepath.Join(t.TempDir(), "key"), BaseURL: server.URL}
	require.NoError(t, os.WriteFile(api.KeyFile, []byte(testKey+"\n"), 0o600))
	return api
}

func respond(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestAskSendsWhatTheAPIExpects(t *testing.T) {
	for name, c := range map[string]struct {
		base, path string
		question   Question
		body       string
	}{
		"a short name, and the key in the prompt": {
			"", "/v1/messages", Question{Model: "haiku", Prompt: "Is it " + testKey + "?"},
			`{"model": "claude-haiku-5-5", "max_tokens": 9024,
			"messages": [{"role": "user", "content": [{"type": "text", "text": "Is it ` + secrets.Mask + `?"}]}]}`,
		},
		"a full name, through a gateway": {
			"/gateway", "/gateway/v1/messages", Question{Model: "claude-opus-9", System: "Be brief.", Prompt: "Why?", MaxTokens: 7},
			`{"model": "claude-opus-9", "max_tokens": 8007, "system": [{"type": "text", "text": "Be brief."}],
			"messages": [{"role": "user", "content": [{"type": "text", "text": "Why?"}]}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			api := serve(t, func(w http.ResponseWriter, r *http.Request) {
				body, err := io.ReadAll(r.Body)
				assert.NoError(t, err)
				assert.JSONEq(t, c.body, string(body))
				assert.Equal(t, "POST "+c.path, r.Method+" "+r.URL.Path)
				assert.Equal(t, "Bearer "+testKey, r.Header.Get("Authorization"))
				assert.Equal(t, "2026-10-21", r.Header.Get("Anthropic-Version"))
				assert.Equal(t, "application/json", r.Header.Get("Content-Type"))
				respond(http.StatusOK, `{"type": "message", "content": []}`)(w, r)
			})
			for _, end := range []string{"", "/"} {
				_, err := API{KeyFile: api.KeyFile, BaseURL: api.BaseURL + c.base + end}.Ask(t.Context(), c.question)
				require.NoError(t, err)
			}
		})
	}
}

func TestAskJoinsTheTextAndPricesTheTokens(t *testing.T) {
	api := serve(t, respond(http.StatusOK, `{"type": "message", "usage": {"input_tokens": 1000, "output_tokens": 200}, "content": [
		{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Because "}, {"type": "text", "text": "of this."}]}`))
	answer, err := api.Ask(t.Context(), Question{Model: "sonnet", Prompt: "Why?"})
	require.NoError(t, err)
	assert.Equal(t, Answer{Text: "Because of this.", Model: "claude-sonnet-5-5", USD: 0.006}, answer)
}

func TestAskNamesTheCauseOfAFailure(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"the login was refused (HTTP 401); check the key in ": respond(http.StatusUnauthorized, `{}`),
		"rate limit was reached (HTTP 429)":                   respond(http.StatusTooManyRequests, `{}`),
		"HTTP 400: no such key: " + secrets.Mask:              respond(http.StatusBadRequest, `{"error": {"message": "no such key: `+testKey+`"}}`),
		"HTTP 502":                                            respond(http.StatusBadGateway, `<html>Bad gateway</html>`),
		"invalid character '<'":                               respond(http.StatusOK, `<html>Sign in</html>`),
		"too large":                                           respond(http.StatusOK, `"`+strings.Repeat("a", MaxReply)+`"`),
		"redirected":                                          http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
	} {
		_, err := serve(t, handler).Ask(t.Context(), Question{Model: "haiku", Prompt: "Why?"})
		assert.ErrorContains(t, err, want)
	}
}

func TestAskEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("the session ended")
	api := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // the server notices a closed connection only after the body
		cancel(cause)
		<-r.Context().Done()
	})
	_, err := api.Ask(ctx, Question{Model: "haiku", Prompt: "Why?"})
	require.ErrorIs(t, err, cause)
}

func TestAReplyThatStoppedEarlyHasACauseAndACost(t *testing.T) {
	for reason, want := range map[string]error{"max_tokens": ErrCut, "refusal": ErrRefused, "end_turn": nil} {
		api := serve(t, respond(http.StatusOK, `{"stop_reason": "`+reason+`", "usage": {"output_tokens": 200}, "content": [{"type": "thinking"}]}`))
		answer, err := api.Ask(t.Context(), Question{Model: "haiku"})
		require.ErrorIs(t, err, want)
		assert.InDelta(t, 0.001, answer.USD, 1e-9)
	}
}

func TestTheSessionsVariablesChooseTheProxy(t *testing.T) {
	for variables, want := range map[string]string{
		"HTTPS_PROXY=http://one:8080":                        "http://one:8080",
		"HTTPS_PROXY=http://one https_proxy=two:3128":        "http://two:3128",
		"HTTP_PROXY=http://one":                              "http://one",
		"HTTPS_PROXY=http://one NO_PROXY=localhost,.example": "<nil>",
		"PATH=/bin": "<nil>",
	} {
		proxy, err := networkOf(strings.Fields(variables)).transport().Proxy(httptest.NewRequest(http.MethodPost, "https://api.example", nil))
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(proxy), variables)
	}
}

func TestTheSessionsVariablesAddAnAuthority(t *testing.T) {
	server := httptest.NewTLSServer(respond(http.StatusOK, `{}`))
	defer server.Close()
	api := serve(t, nil)
	api.BaseURL, api.Environment = server.URL, []string{"PATH=/bin"}
	_, err := api.Ask(t.Context(), Question{})
	require.ErrorContains(t, err, "certificate")

	authority := filepath.Join(t.TempDir(), "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	api.Environment = []string{"NODE_EXTRA_CA_CERTS=" + authority}
	_, err = api.Ask(t.Context(), Question{})
	require.NoError(t, err)
}
