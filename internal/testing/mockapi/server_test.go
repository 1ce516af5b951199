package mockapi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/testing/mockapi"
)

type response struct {
	status int
	header http.Header
	body   string
	err    error
}

func send(ctx context.Context, url, body string) response {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return response{err: err}
	}
	req.Header.Set("X-Api-Key", "dummy")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return response{err: err}
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	return response{resp.StatusCode, resp.Header, string(data), err}
}

func post(t *testing.T, api *mockapi.Server, body string) response {
	t.Helper()
	r := send(t.Context(), api.URL+"/v1/messages?beta=true", body)
	require.NoError(t, r.err)
	return r
}

func prompt(text string) string {
	return fmt.Sprintf(`{"model":"m","messages":[{"role":"user","content":%q}]}`, text)
}

type message struct {
	ID, Model  string
	Content    mockapi.Content
	StopReason string `json:"stop_reason"`
	Usage      mockapi.Usage
}

func ask(t *testing.T, api *mockapi.Server, body string) (m message) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(post(t, api, body).body), &m))
	return m
}

var mixed = mockapi.Reply{
	Text:  "배송 알림은 \"카카오톡\"으로\n먼저 보낸다 🚚",
	Calls: []mockapi.Call{{Tool: "Bash", Input: `{"command":"echo a long enough line"}`}, {Tool: "Glob"}},
	Usage: mockapi.Usage{InputTokens: 7, OutputTokens: 3},
}

func assertMixed(t *testing.T, m message) {
	t.Helper()
	require.Len(t, m.Content, 3)
	assert.Equal(t, message{
		ID: m.ID, Model: "m", StopReason: "tool_use", Usage: mixed.Usage,
		Content: mockapi.Content{
			{Type: "text", Text: mixed.Text},
			{Type: "tool_use", ID: m.Content[1].ID, Name: "Bash", Input: []byte(mixed.Calls[0].Input)},
			{Type: "tool_use", ID: m.Content[2].ID, Name: "Glob", Input: []byte("{}")},
		},
	}, m)
}

func TestPlainRepliesHaveUniqueIDs(t *testing.T) {
	ids := make(map[string]bool)
	for range 2 {
		api := mockapi.New(t)
		api.Always(mockapi.Any, mixed)
		for range 2 {
			m := ask(t, api, prompt("hello"))
			assertMixed(t, m)
			ids[m.ID], ids[m.Content[1].ID], ids[m.Content[2].ID] = true, true, true
		}
	}
	assert.Len(t, ids, 12)
}

func TestAStreamAddsUpToTheReply(t *testing.T) {
	api := mockapi.New(t)
	api.Once(mockapi.Any, mixed)
	r := post(t, api, `{"model":"m","stream":true}`)
	assert.Equal(t, "text/event-stream", r.header.Get("Content-Type"))

	var m message
	var order string
	for frame := range strings.SplitSeq(strings.TrimSpace(r.body), "\n\n") {
		name, data, _ := strings.Cut(strings.TrimPrefix(frame, "event: "), "\ndata: ")
		var event struct {
			Type    string
			Index   int
			Message message
			Block   mockapi.Block `json:"content_block"`
			Usage   mockapi.Usage
			Delta   struct {
				Text       string
				JSON       string `json:"partial_json"`
				StopReason string `json:"stop_reason"`
			}
		}
		require.NoError(t, json.Unmarshal([]byte(data), &event), frame)
		assert.Equal(t, name, event.Type)
		order += name + " "
		switch name {
		case "message_start":
			m = event.Message
		case "content_block_start":
			event.Block.Input = nil
			m.Content = append(m.Content, event.Block)
		case "content_block_delta":
			block := &m.Content[event.Index]
			block.Text, block.Input = block.Text+event.Delta.Text, append(block.Input, event.Delta.JSON...)
		case "message_delta":
			m.StopReason, m.Usage = event.Delta.StopReason, event.Usage
		}
	}
	assertMixed(t, m)
	assert.Regexp(t, `^message_start (content_block_start (content_block_delta )+content_block_stop ){3}message_delta message_stop $`, order)
}

func TestRepliesFollowContentNotArrival(t *testing.T) {
	api := mockapi.New(t)
	api.Always(mockapi.Any, mockapi.Say("default"))
	api.Always(mockapi.Offers("Draft"), mockapi.Say("drafter"))
	api.Once(mockapi.OpensWith("survey"), mockapi.Say("subagent"))
	api.Once(mockapi.Contains("plan"), mockapi.Say("first"), mockapi.Say("second"))

	for _, step := range []struct{ body, want string }{
		{`{"messages":[{"content":"plan"},{"content":"survey"}]}`, "first"},
		{`{"tools":[{"name":"Draft"}]}`, "drafter"},
		{prompt("survey"), "subagent"},
		{prompt("plan"), "second"},
		{prompt("plan"), "default"},
	} {
		m := ask(t, api, step.body)
		assert.Equal(t, step.want+"\n", m.Content.Text())
		assert.Equal(t, "end_turn", m.StopReason)
	}
}

func TestRequestsShowWhatTheModelSaw(t *testing.T) {
	api := mockapi.New(t)
	api.Always(mockapi.Any, mockapi.Say("ok"))
	post(t, api, prompt("unrelated"))
	post(t, api, `{"system":"rules","messages":[
		{"role":"system","content":[{"type":"text","text":"\u003cmemory\u003e"}]},
		{"role":"assistant","content":[{"type":"tool_use","input":{"a":1}}]},
		{"role":"user","content":[{"type":"tool_result","content":"short"},
			{"type":"tool_result","content":[{"type":"text","text":"long"}]}]}]}`)

	assert.Len(t, api.Requests(mockapi.Any), 2)
	seen := api.Requests(mockapi.Contains("<memory>"))
	require.Len(t, seen, 1)
	assert.Equal(t, "rules\n<memory>\n{\"a\":1}\nshort\nlong\n", seen[0].Text())
	assert.Equal(t, "dummy", seen[0].Header.Get("X-Api-Key"))
}

func TestErrors(t *testing.T) {
	api := mockapi.New(t)
	for status, kind := range map[int]string{401: "authentication_error", 429: "rate_limit_error", 500: "api_error"} {
		api.Once(mockapi.Any, mockapi.Reply{Status: status, Text: "no", Header: http.Header{"Retry-After": {"9"}}})
		r := post(t, api, `{"stream":true}`)
		assert.Equal(t, status, r.status)
		assert.Equal(t, "9", r.header.Get("Retry-After"))
		assert.JSONEq(t, `{"type":"error","error":{"type":"`+kind+`","message":"no"}}`, r.body)
	}
	assert.Equal(t, http.StatusBadRequest, post(t, api, "{").status)
	assert.Equal(t, http.StatusNotFound, send(t.Context(), api.URL+"/v1/other", "{}").status)
}

func TestCountingTokensDoesNotReachTheModel(t *testing.T) {
	api := mockapi.New(t)
	r := send(t.Context(), api.URL+"/v1/messages/count_tokens", `{"model":"m"}`)
	assert.JSONEq(t, `{"input_tokens":4}`, r.body)
	assert.Empty(t, api.Requests(mockapi.Any))
}

// stalled sends a request in the background and returns once the server has it.
func stalled(ctx context.Context, t *testing.T, api *mockapi.Server, text string) <-chan response {
	t.Helper()
	answer := make(chan response, 1)
	go func() { answer <- send(ctx, api.URL+"/v1/messages", prompt(text)) }()
	require.Eventually(t, func() bool { return len(api.Requests(mockapi.Contains(text))) == 1 }, time.Minute, time.Millisecond)
	return answer
}

func TestAStallHoldsUpOnlyItsOwnRequest(t *testing.T) {
	api, release := mockapi.New(t), make(chan struct{})
	api.Once(mockapi.Any, mockapi.Reply{Text: "late", Until: release}, mockapi.Fail(529))
	answer := stalled(t.Context(), t, api, "slow")

	assert.Equal(t, 529, post(t, api, prompt("quick")).status)
	assert.Empty(t, answer)
	close(release)
	assert.Contains(t, (<-answer).body, "late")
}

func TestAStallEndsWithTheTest(t *testing.T) {
	var answer <-chan response
	ctx := t.Context()
	t.Run("stalling", func(t *testing.T) {
		api := mockapi.New(t)
		api.Once(mockapi.Any, mockapi.Stall())
		answer = stalled(ctx, t, api, "slow")
	})
	assert.Error(t, (<-answer).err)
}

// complaints is a test that collects its errors instead of failing.
type complaints struct {
	testing.TB
	heard chan string
}

func (c complaints) Errorf(format string, args ...any) { c.heard <- fmt.Sprintf(format, args...) }

func TestAScriptThatDoesNotFitFailsTheTest(t *testing.T) {
	heard := make(chan string, 2)
	t.Run("misfit", func(t *testing.T) {
		api := mockapi.New(complaints{t, heard})
		api.Once(mockapi.Contains("expected"), mockapi.Say("unheard"))
		assert.Equal(t, http.StatusBadRequest, post(t, api, prompt("surprise")).status)
	})
	require.Len(t, heard, 2)
	assert.Contains(t, <-heard, "surprise")
	assert.Contains(t, <-heard, "unheard")
}
