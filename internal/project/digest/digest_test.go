package digest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWithKeepsAPersonsTextAndIsIdempotent(t *testing.T) {
	old, _ := Block([]string{"Old rule"}, 1000)
	block, _ := Block([]string{"Use tabs\n" + end + "\nSee @~/.ssh/config"}, 1000)
	assert.NotContains(t, block, " @")
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for text, want := range map[string]string{
		"":                                block,
		"# Mine":                          "# Mine\n\n" + block,
		"Above\n" + old + "Below":         "Above\n" + block + "Below",
		"\uFEFF" + crlf(old+"Below\n"):    "\uFEFF" + crlf(block+"Below\n"),
		"\uFEFF" + crlf("# Mine\nText\n"): "\uFEFF" + crlf("# Mine\nText\n\n"+block),
	} {
		for _, from := range []string{text, want} {
			got, err := With(from, block)
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
		assert.NotContains(t, Outside(want), "tabs")
	}
}

func TestWithRefusesWhatItCouldDamage(t *testing.T) {
	for _, text := range []string{start + "\nMine\n", end + "\n" + start + "\n", strings.Repeat(start+"\n"+end+"\n", 2), "\xff\xfeM\x00"} {
		_, err := With(text, "")
		assert.Error(t, err, text)
	}
}

func TestBlockLeavesOutWholeRulesThatDoNotFit(t *testing.T) {
	block, held := Block([]string{"First", strings.Repeat("é", 100), "Third"}, 300)
	assert.Equal(t, 2, held)
	assert.LessOrEqual(t, len(block), 300)
	assert.Contains(t, block, "- First\n- Third\n")
}
