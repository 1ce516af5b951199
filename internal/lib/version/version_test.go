package version

import (
	"runtime/debug"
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

func TestPlainGoBuildIsAReleaseOnlyAtAnUnchangedTag(t *testing.T) {
	const dev = "0.0.0-dev.20260301093000"
	for _, c := range []struct{ module, modified, want string }{
		{"v1.2.3", "false", "1.2.3"},
		{"v1.2.3+dirty", "true", dev},
		{"v1.2.4-0.20260301093000-5939ffa01234", "false", dev},
		{"(devel)", "false", dev},
	} {
		info := debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: []debug.BuildSetting{
			{Key: "vcs.time", Value: "2026-03-01T09:30:00Z"}, {Key: "vcs.modified", Value: c.modified},
		}}
		assert.Equal(t, c.want, recorded(&info).String(), c.module)
	}
}
