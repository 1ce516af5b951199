package model

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"daybook/internal/lib/plain"
)

var (
	// ErrProse means that the model did not answer in the form that was asked for.
	ErrProse = errors.New("the model answered in prose, not in the JSON that was asked for")
	// ErrCut means that the model used up its tokens, perhaps by thinking. The same question would do so again.
	ErrCut = errors.New("the model reached its limit of tokens before it finished its answer")
	// ErrRefused means that the model declined the question, as it would again.
	ErrRefused = errors.New("the model refused to answer")
)

// Stopped returns the error for a reply's stop_reason, or nil if the model finished.
func Stopped(reason string) error {
	switch reason {
	case "max_tokens", "model_context_window_exceeded":
		return ErrCut
	case "refusal":
		return ErrRefused
	}
	return nil
}

// A LimitError means that the login's subscription allows no call until a known time.
type LimitError struct{ Reset time.Time }

func (e *LimitError) Error() string {
	return "the subscription's limit was reached, and resets on " + e.Reset.Local().Format("Jan 2 at 15:04 MST")
}

// HTTPError describes an HTTP error of the API. login says how to mend the credentials.
func HTTPError(status int, message, login string) error {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("the login was refused (HTTP %d); %s", status, login)
	case http.StatusTooManyRequests:
		if message == "" {
			return fmt.Errorf("the model's rate limit was reached (HTTP %d)", status)
		}
		return fmt.Errorf("the model's rate limit was reached (HTTP %d): %s", status, plain.Line(message))
	}
	return fmt.Errorf("the model answered HTTP %d: %s", status, plain.Line(message))
}
