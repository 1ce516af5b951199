//go:build linux && !race

package acceptance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Some inputs never end, and the cap on address space turns reading one whole into a crash.
// The race detector could not start under it.
func TestInputPastALimitIsRefused(t *testing.T) {
	s := newSandbox(t)
	s.Link("yes", "tr")
	save(s, "Use PostgreSQL")
	const endless = `{ printf '{"prompt": "'; yes | tr -d '\n'; } | `
	deep := `{"changes": ` + strings.Repeat("[", 100_000)
	for _, c := range []struct {
		command, stdin, message string
		code                    int
	}{
		{"daybook save /dev/zero", "", "limit of 256 KiB", 1},
		{endless + "daybook save", "", "limit of 256 KiB", 1},
		{endless + "daybook update use-postgresql", "", "limit of 256 KiB", 1},
		{"daybook save", deep, "limit of 32 levels", 1},
		{"daybook update use-postgresql", deep, "limit of 32 levels", 1},
		{`daybook retire use-postgresql --reason "$(cat)"`, strings.Repeat("why ", 2000), "limit of 4 KiB", 1},
		{endless + "DAYBOOK_PATIENCE=2m daybook-hook", "", "at most 16 MiB", 0},
	} {
		r := s.Try(c.stdin, "sh", "-c", "ulimit -v 3000000; "+c.command)
		assert.Equal(t, c.code, r.Code, c.command)
		assert.Contains(t, r.Stderr, c.message, c.command)
	}
	assert.EqualValues(t, 2, waitForService(s))
}
