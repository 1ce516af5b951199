package terminal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTableAlignsAnyScript(t *testing.T) {
	var out strings.Builder
	table := NewTable(&out, "ID", "TITLE")
	table.Row("배송", "two\nlines\x1b")
	table.Row("a", "")
	require.NoError(t, table.Flush())
	assert.Equal(t, "ID    TITLE\n배송  two lines\na\n", out.String())
}

func TestWrapKeepsWordsWhole(t *testing.T) {
	assert.Equal(t, []string{"a bb", "unbreakable", "배송"}, wrap("a bb unbreakable 배송", 5))
}

func TestBarLeavesNoTrace(t *testing.T) {
	var out strings.Builder
	bar := Bar{Out: &out}
	bar.Clear()
	bar.Show("Reading", 1, 2)
	bar.Show("", 0, 0)
	assert.Equal(t, "\r\x1b[KReading "+strings.Repeat("█", 12)+strings.Repeat("░", 12)+" 1/2\r\x1b[K", out.String())
}
