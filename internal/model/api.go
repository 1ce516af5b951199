package model

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"daybook/internal/secrets"
)

// API is Anthropic's Messages API. It reads the key for each call, so a new one needs no restart.
type API struct {
	KeyFile string
	BaseURL string
	// Environment has the variables, as NAME=value, that name a proxy and further certificate authorities. If it is
	// empty, this process's count.
	Environment []string
}

// thinkingTokens is the room that a reply gets for thinking, which counts towards its limit and which current
// models do unasked. Only what is used is paid for.
const thinkingTokens = 8000

// A family is the current model behind a short name, and an upper estimate of its price in dollars
// for a million tokens. The API reports tokens, not money.
type family struct {
	name          string
	current       string
	input, output float64
}

var families = []family{
	{"haiku", "claude-haiku-5-5", 1, 5},
	{"sonnet", "claude-sonnet-5-5", 3, 15},
	{"opus", "claude-opus-5-5", 5, 25},
}

// familyOf prices an unknown model as the dearest.
func familyOf(model string) (f family) {
	for _, f = range families {
		if strings.Contains(model, f.name) {
			break
		}
	}
	return f
}

// Price returns what a model charges for some tokens, in dollars and at most.
func Price(model string, input, output int) float64 {
	f := familyOf(model)
	return (float64(input)*f.input + float64(output)*f.output) / 1e6
}

// Key returns the key, or says what is wrong with its file.
func (a API) Key() (string, error) {
	const maxSize = 4 << 10
	info, err := os.Stat(a.KeyFile)
	switch {
	case err != nil:
		return "", fmt.Errorf("no API key: put one into %s, readable by you alone (model.api_key_file)", a.KeyFile)
	case !info.Mode().IsRegular() || info.Size() > maxSize:
		return "", fmt.Errorf("%s should be a file that holds only an API key", a.KeyFile)
	case info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows":
		return "", fmt.Errorf(`others can read the API key; run "chmod 600 %s"`, a.KeyFile)
	}
	data, err := os.ReadFile(a.KeyFile)
	if err != nil {
		return "", fmt.Errorf("read the API key: %w", err)
	}
	words := strings.Fields(strings.TrimPrefix(string(data), "\uFEFF"))
	if len(words) != 1 {
		return "", fmt.Errorf("%s should hold one API key and nothing else", a.KeyFile)
	}
	return words[0], nil
}

// Ask makes one request, without retries.
func (a API) Ask(ctx context.Context, q Question) (Answer, error) {
	key, err := a.Key()
	if err != nil {
		return Answer{}, err
	}
	f, name := familyOf(q.Model), q.Model
	if name == f.name {
		name = f.current
	}
	request := messagesRequest{
		Model: name, MaxTokens: cmp.Or(q.MaxTokens, 1024) + thinkingTokens,
		Messages: []message{{Role: "user", Content: textContent(strings.ReplaceAll(q.Prompt, key, secrets.Mask))}},
	}
	if q.System != "" {
		request.System = textContent(q.System)
	}
	reply, err := a.post(ctx, key, request)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Model: name, USD: Price(name, reply.Usage.InputTokens, reply.Usage.OutputTokens)}
	for _, block := range reply.Content {
		answer.Text += block.Text
	}
	return answer, Stopped(reply.StopReason)
}
