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

func TestRowsFitTheScreen(t *testing.T) {
	table := NewTable(nil, "ID", "WHO", "WHY")
	table.Row("a-memory-with-a-long-id", "consumer", "")
	row := []string{"short", "user", "it was over its limit for days"}
	for screen, want := range map[int]string{
		80: "short                    user      it was over its limit for days\n",
		60: "short                    user      it was over its limit for\n" + strings.Repeat(" ", 35) + "days\n",
		30: "short         user\n    it was over its limit for\n    days\n",
	} {
		assert.Equal(t, want, table.layOut(row, screen))
	}
}

func TestALongCellLeavesTheColumnsInLine(t *testing.T) {
	const id = "an-id-that-is-longer-than-its-column"
	table := NewTable(nil)
	table.Row(id, "user", "why")
	assert.Equal(t, "short                     user  why\n", table.layOut([]string{"short", "user", "why"}, 60))
	assert.Equal(t, id+"\n                          user  why\n", table.layOut([]string{id, "user", "why"}, 60))
	assert.Equal(t, id+"\n", table.layOut([]string{id, "", ""}, 60))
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

func TestClippedRowsTakeOneLine(t *testing.T) {
	table := NewTable(nil)
	table.Row("an-id-that-is-longer-than-its-column", "배송은 월요일마다 오전 아홉 시에 시작하고 금요일에 끝난다")
	table.clip(60)
	assert.Equal(t, "an-id-that-is-longer-th…  배송은 월요일마다 오전 아홉 시에 …\n", table.layOut(table.rows[0], 60))
}
