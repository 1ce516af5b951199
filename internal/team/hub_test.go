package team

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWorkThatAStoppingServiceEndsCountsAsCancelled(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	err := new(hub).do(ctx, func(ctx context.Context) error {
		stop(errors.New("asked to stop"))
		return ctx.Err()
	})
	assert.ErrorIs(t, err, context.Canceled)
}
