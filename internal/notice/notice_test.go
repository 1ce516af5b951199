package notice

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachMessageIsHandedOutOnce(t *testing.T) {
	b := Board(t.TempDir())
	post := func() {
		require.NoError(t, b.Post("happened"))
		require.NoError(t, b.PostOnce("lasting"))
	}
	post()
	post()
	first := b.Take(1)
	assert.Len(t, first, 1)
	assert.ElementsMatch(t, []string{"happened", "lasting"}, append(first, b.Take(9)...))
	post()
	assert.Equal(t, []string{"happened"}, b.Take(9))
	assert.Empty(t, b.Take(9))
}
