//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/internal/testing/sandbox"
)

// patience bounds one run of a client, which normally takes a few seconds.
const patience = 2 * time.Minute

// linkClient puts the client under test on the sandbox's PATH. For the program "codex", that is the
// one that DAYBOOK_E2E_CODEX names.
func linkClient(t *testing.T, s *sandbox.Sandbox, program string) {
	t.Helper()
	variable := "DAYBOOK_E2E_" + strings.ToUpper(program)
	client := os.Getenv(variable)
	if !filepath.IsAbs(client) {
		t.Fatalf(`%s must be the absolute path of the client to test, not %q; "make e2e" installs one and sets it`, variable, client)
	}
	_, err := exec.LookPath(client)
	require.NoError(t, err, variable)
	require.NoError(t, os.Symlink(client, filepath.Join(s.Bin, program)))
}

// linkMissing puts programs of this machine on the sandbox's PATH, unless they are there.
func linkMissing(s *sandbox.Sandbox, programs ...string) {
	for _, program := range programs {
		if _, err := os.Lstat(filepath.Join(s.Bin, program)); err != nil {
			s.Link(program)
		}
	}
}

// runClient runs a client, which must succeed in time, and returns what it printed.
func runClient(t *testing.T, cmd *exec.Cmd, stdin string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
	cmd.WaitDelay = 5 * time.Second
	require.NoError(t, cmd.Start())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	require.NoError(t, err, "%q\n%s%s", cmd.Args, &out, &errs)
	return out.String(), errs.String()
}
