package version

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNewerNeverHoldsBothWays(t *testing.T) {
	for _, c := range []struct{ newer, older Version }{
		{Version{"1.10.0", 1}, Version{"1.9.0", 2}},
		{Version{"1.0.0", 0}, Version{"1.0.0-rc.1", 0}},
		{Version{"v1.1.0", 0}, Version{"1.0.0", 0}},
		{Version{"", 2}, Version{"9.0.0", 1}},
		{Version{"", 1}, Version{}},
	} {
		assert.True(t, c.newer.Newer(c.older), c)
		assert.False(t, c.older.Newer(c.newer), c)
		assert.False(t, c.newer.Newer(c.newer), c)
	}
}

func TestString(t *testing.T) {
	assert.Equal(t, "1.2.3", Version{"v1.2.3", 1}.String())
	assert.Equal(t, "0.0.0-dev.19700102000000", Version{Committed: 86400}.String())
}
