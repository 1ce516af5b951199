package rpc

import (
	"context"
	"fmt"

	"daybook/internal/lib/pack"
)

// A Handler turns an encoded request into an encoded result.
type Handler func(ctx context.Context, request []byte) ([]byte, error)

// Serve returns the Handler that decodes a request for f, and encodes its result.
func Serve[Request, Result any](f func(context.Context, Request) (Result, error)) Handler {
	return func(ctx context.Context, data []byte) ([]byte, error) {
		var request Request
		if err := pack.Unmarshal(data, &request); err != nil {
			return nil, fmt.Errorf("bad request: %w", err)
		}
		result, err := f(ctx, request)
		if err != nil {
			return nil, err
		}
		return pack.Marshal(result)
	}
}
