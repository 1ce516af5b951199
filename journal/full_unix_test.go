//go:build unix

package journal

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
)

// A limit on the size of files refuses writes as a full disk does, and needs no privilege.
func TestARefusedWriteNamesItsCauseAndReadsGoOn(t *testing.T) {
	const child = "DAYBOOK_TEST_LIMITED"
	if os.Getenv(child) == "" { // the limit holds for a whole process
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = []string{child + "=1", "TMPDIR=" + t.TempDir()}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return
	}
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	opts, _, _ := filled(t)
	batch := []events.Event{events.Command{}.Event(events.ConfigChanged)}
	with(t, opts, func(j *Journal) {
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 10, Max: usual.Max}))
		require.ErrorContains(t, j.Append(t.Context(), batch), "file too large")
		require.ErrorIs(t, j.NeedsReopen(), ErrBroken)
	})
	with(t, opts, func(j *Journal) {
		require.ErrorIs(t, j.Append(t.Context(), batch), ErrReadOnly)
		assert.Equal(t, texts(1, 20), reasons(t, j))
		require.NoError(t, j.NeedsReopen())
		require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		require.Error(t, j.NeedsReopen())
	})
	with(t, opts, func(j *Journal) {
		add(t, j, text(21))
		assert.Equal(t, texts(1, 21), reasons(t, j))
	})
}
