package service

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/api/client"
)

func TestAClientThatLooksAtTheLockIsNoService(t *testing.T) {
	dir := t.TempDir()
	looking := client.Lock(dir)
	require.NoError(t, looking.RLock())
	ctx, cancel := context.WithTimeout(t.Context(), 2*leaving)
	defer cancel()
	_, err := acquire(ctx, dir)
	require.ErrorIs(t, err, context.DeadlineExceeded, "it waits for as long as it may")

	require.NoError(t, looking.Close())
	lock, err := acquire(t.Context(), dir)
	require.NoError(t, err)
	defer lock.Close()
	_, err = acquire(t.Context(), dir)
	assert.ErrorContains(t, err, "already running")
}
