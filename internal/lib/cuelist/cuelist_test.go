package cuelist_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/cuelist"
)

func TestTidyLeavesWhatPassesCheck(t *testing.T) {
	cues := []string{" commit\r\nthis ", "", "Commit this", "ring\a the bell", strings.Repeat("x", cuelist.MaxLength+1)}
	assert.Equal(t, []string{"commit this", "ring the bell"}, cuelist.Tidy(cues))
	require.ErrorContains(t, cuelist.Check(cues), "number 5 is longer")

	for i := range 20 {
		cues = append(cues, "request "+strconv.Itoa(i))
	}
	assert.Len(t, cuelist.Tidy(cues), cuelist.MaxCount)
	assert.NoError(t, cuelist.Check(cuelist.Tidy(cues)))
}
