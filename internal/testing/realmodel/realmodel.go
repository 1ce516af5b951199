// Package realmodel gives the downloaded embedding model to the tests that need it. Those have the build tag "model"
// and names that begin with TestModel, and "make test-model" runs them. Without the model they fail, and never skip.
package realmodel

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/internal/embedding/minilm"
	"daybook/internal/embedding/modelcache"
)

const variable = "DAYBOOK_TEST_MODEL"

// CacheHome returns a value for XDG_CACHE_HOME under which the model is ready. Tests share it, and must not change it.
func CacheHome(tb testing.TB) string {
	tb.Helper()
	home := os.Getenv(variable)
	require.True(tb, filepath.IsAbs(home),
		`%s must be the absolute XDG_CACHE_HOME of a pulled model, not %q; "make test-model" pulls one and sets it`, variable, home)
	return home
}

// Path returns the model's file.
func Path(tb testing.TB) string {
	tb.Helper()
	return modelcache.Cache{Dir: filepath.Join(CacheHome(tb), "daybook", "model")}.Path()
}

// Open returns the model, and closes it when the test ends.
func Open(tb testing.TB) *minilm.Model {
	tb.Helper()
	model, err := minilm.Open(Path(tb))
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, model.Close()) })
	return model
}
