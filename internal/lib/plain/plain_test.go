package plain

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestText(t *testing.T) {
	const scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"
	for _, kept := range []string{"a\tb\nc", "पुष्टि", "می\u200cخواهم", "👩\u200d💻", scotland} {
		assert.Equal(t, kept, Text(kept))
	}
	assert.Equal(t, "ab", Text("\x1b[2J\a\u009ba\u202e\r\U000E0068\U000E0069b"))
	assert.Equal(t, "PASS link a[0]", Text("\x1b[1;38;5;2mPASS\x1b(B\x1b[m \x1b]8;;https://example.com\x1b\\link\x1b]8;;\a a[0]"))
}

func TestLine(t *testing.T) {
	assert.Equal(t, "a b c d", Line(" a\r\n\tb\u2028c\rd\x00 "))
}

func TestClip(t *testing.T) {
	for n, want := range map[int]string{0: "", 1: "…", 4: "한글…", 5: "한글 제목"} {
		assert.Equal(t, want, Clip("한글 제목", n))
	}
}

func TestShellWordComesBackFromAShell(t *testing.T) {
	assert.Equal(t, "/usr/bin/daybook", ShellWord("/usr/bin/daybook"))
	for _, word := range []string{"", "a b", `it's "$HOME" \`, "~", "a*", "a;b", "기억\n<&>"} {
		out, err := exec.Command("sh", "-c", "printf '[%s]' "+ShellWord(word)+" end").Output()
		require.NoError(t, err)
		assert.Equal(t, "["+word+"][end]", string(out))
	}
}
