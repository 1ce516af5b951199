package wordpiece

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var pieces = strings.Fields("[UNK] [CLS] [SEP] run ##ning ##n runner cafe a ##a [ ] sep $ 改 ’")

func compile(t *testing.T) Vocabulary {
	t.Helper()
	v, err := Compile(strings.Join(pieces, "\r\n"))
	require.NoError(t, err)
	return v
}

func TestTokenize(t *testing.T) {
	v := compile(t)
	for name, c := range map[string]struct {
		text  string
		limit int
		want  string
	}{
		"nothing":                  {"", 9, ""},
		"the longest piece first":  {"runner running", 9, "runner run ##ning"},
		"case and accents":         {"CAFÉ cafe\u0301", 9, "cafe cafe"},
		"half a spelling":          {"runx a", 9, "[UNK] a"},
		"punctuation and Chinese":  {"a$a改a’", 9, "a $ a 改 a ’"},
		"kinds of space":           {"a\ta\u00a0a\r\na", 9, "a a a a"},
		"invisible and invalid":    {"\ufeffr\x00u\u200b\xffn", 9, "run"},
		"a marker in the text":     {"[SEP]", 9, "[ sep ]"},
		"a word that is too long":  {strings.Repeat("a", 101) + " run", 9, "[UNK] run"},
		"the limit inside a word":  {"a running", 4, "a run"},
		"a limit below two":        {"a", 0, ""},
		"a huge text":              {strings.Repeat("run ", 1<<20), 4, "run run"},
		"a word after a huge void": {"a" + strings.Repeat(" ", maxTextBytes) + "run", 9, "a"},
	} {
		var got []string
		for _, id := range v.Tokenize(c.text, c.limit) {
			got = append(got, pieces[id])
		}
		assert.Equal(t, strings.Fields("[CLS] "+c.want+" [SEP]"), got, name)
	}
}

func TestKnowsOnlyWholeWords(t *testing.T) {
	v := compile(t)
	for word, want := range map[string]bool{
		"runner": true, "Café": true, "running": false, "##ning": false, "zebra": false, "run run": false, "": false,
	} {
		assert.Equal(t, want, v.Knows(word), word)
	}
}

func TestCompileRefusesOtherLists(t *testing.T) {
	_, err := Compile("[CLS]\n[SEP]\n")
	require.ErrorContains(t, err, "lacks [UNK]")
	_, err = Compile("a\n" + strings.Repeat("a", pieceSize+1))
	require.ErrorContains(t, err, "line 2")
}
