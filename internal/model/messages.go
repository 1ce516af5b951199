package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"daybook/internal/secrets"
)

// apiVersion is the version of the Messages API that the types below follow. They stand in for
// Anthropic's SDK, which would be the largest part of the binary and of its build, for one request.
const apiVersion = "2026-10-21"

type messagesRequest struct {
	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	System    []block   `json:"system,omitempty"`
	Messages  []message `json:"messages"`
}

type message struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

// A block is a piece of content. Only a block of the type "text" has any text.
type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func textContent(text string) []block { return []block{{Type: "text", Text: text}} }

type messagesReply struct {
	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason"`
	Usage      struct {
		InputTokens  int `json:"input_tokens"`
		OutputTokens int `json:"output_tokens"`
	} `json:"usage"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

// post sends one request to the Messages API and reads its reply.
func (a API) post(ctx context.Context, key string, request messagesRequest) (messagesReply, error) {
	var reply messagesReply
	req, err := a.newRequest(ctx, key, request)
	if err != nil {
		return reply, callFailed(ctx, err)
	}
	if len(a.Environment) == 0 {
		a.Environment = os.Environ()
	}
	res, err := networkOf(a.Environment).client().Do(req)
	if err != nil {
		return reply, callFailed(ctx, err)
	}
	defer res.Body.Close()
	err = json.NewDecoder(http.MaxBytesReader(nil, res.Body, MaxReply)).Decode(&reply)
	switch {
	case res.StatusCode >= http.StatusMultipleChoices: // a gateway's refusal need not be JSON
		return reply, HTTPError(res.StatusCode, strings.ReplaceAll(reply.Error.Message, key, secrets.Mask), "check the key in "+a.KeyFile)
	case err != nil:
		return reply, callFailed(ctx, fmt.Errorf("read the reply: %w", err))
	}
	return reply, nil
}

func (a API) newRequest(ctx context.Context, key string, request messagesRequest) (*http.Request, error) {
	endpoint, err := url.JoinPath(a.BaseURL, "v1/messages")
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+key)
	req.Header.Set("Anthropic-Version", apiVersion)
	req.Header.Set("Content-Type", "application/json")
	return req, nil
}

// callFailed prefers the reason for which the context ended to the error that its end caused.
func callFailed(ctx context.Context, err error) error {
	return fmt.Errorf("ask the model: %w", cmp.Or(context.Cause(ctx), err))
}
