package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"daybook/internal/secrets"
)

// API is Anthropic's Messages API. It reads the key for each call, so a new one needs no restart.
type API struct {
	KeyFile string
	BaseURL string
}

// A family is the current model behind a short name, and an upper estimate of its price in dollars
// for a million tokens. The API reports tokens, not money.
type family struct {
	name          string
	current       anthropic.Model
	input, output float64
}

var families = []family{
	{"haiku", anthropic.ModelClaudeHaiku5_5, 1, 5},
	{"sonnet", anthropic.ModelClaudeSonnet5_5, 3, 15},
	{"opus", anthropic.ModelClaudeOpus5_5, 5, 25},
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
	// The service alone, unlike the SDK's whole client, takes nothing from the environment.
	messages := anthropic.NewMessageService(
		option.WithBaseURL(a.BaseURL), option.WithAPIKey(key), option.WithMaxRetries(0),
		option.WithHTTPClient(httpClient), option.WithMiddleware(bounded))
	params := anthropic.MessageNewParams{
		Model: name, MaxTokens: int64(cmp.Or(q.MaxTokens, 1024)),
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(strings.ReplaceAll(q.Prompt, key, secrets.Mask)))},
	}
	if q.System != "" {
		params.System = []anthropic.TextBlockParam{{Text: q.System}}
	}
	reply, err := messages.New(ctx, params)
	if refused, ok := errors.AsType[*anthropic.Error](err); ok {
		return Answer{}, refusal(refused.StatusCode, strings.ReplaceAll(refused.Message, key, secrets.Mask), "check the key in "+a.KeyFile)
	} else if err != nil {
		return Answer{}, fmt.Errorf("ask the model: %w", cmp.Or(context.Cause(ctx), err))
	}
	answer := Answer{Model: name, USD: (float64(reply.Usage.InputTokens)*f.input + float64(reply.Usage.OutputTokens)*f.output) / 1e6}
	for _, block := range reply.Content {
		answer.Text += block.Text
	}
	return answer, nil
}

// httpClient follows no redirect, which would carry the key to another host.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("the API redirected the request") }}

func bounded(req *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	res, err := next(req)
	if err == nil {
		res.Body = http.MaxBytesReader(nil, res.Body, maxReply)
	}
	return res, err
}
