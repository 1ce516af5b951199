package capture_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A limit on the size of the service's files refuses writes as a full disk does, and needs no privilege.
func TestADiskThatFillsDuringTheCallLosesNoDraft(t *testing.T) {
	d := newDesk(t)
	var drafts []string
	for i := range 8 { // too many for the limit, so that they can be kept in memory only
		drafts = append(drafts, decision(fmt.Sprint("Choice ", i), decided))
	}
	d.drafts(drafts...)
	d.Write(d.home("gate"), "")
	d.say("a", line("user", decided))
	d.hook("Stop", "a")
	require.Eventually(t, func() bool { return len(d.lines("calls")) == 1 }, time.Minute, 20*time.Millisecond)

	pid := d.status().Service.PID
	var usual unix.Rlimit
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, nil, &usual))
	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 10, Max: usual.Max}, nil))
	require.NoError(t, os.Remove(d.home("gate")))
	require.Eventually(t, func() bool {
		return strings.Contains(d.Try("", "daybook", "list").Stderr, "takes no writes")
	}, time.Minute, 100*time.Millisecond)

	require.NoError(t, unix.Prlimit(pid, unix.RLIMIT_FSIZE, &usual, nil))
	d.Run("daybook", "wait")
	assert.Len(t, d.titles(), len(drafts))
	assert.Len(t, d.lines("calls"), 1)
}
