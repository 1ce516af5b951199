package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"
)

// coverVariable names a directory in which the binaries record their coverage.
const coverVariable = "DAYBOOK_COVER_DIR"

var current = sync.OnceValues(func() (string, error) { return build("") })

// Binaries returns the directory that holds daybook and daybook-hook, built from this checkout.
// With -short it skips the test.
func Binaries(t testing.TB) string {
	t.Helper()
	skipIfShort(t)
	dir, err := current()
	require.NoError(t, err)
	return dir
}

// Release is like Binaries, but the binaries claim to be the given release.
func Release(t testing.TB, version string) string {
	t.Helper()
	skipIfShort(t)
	dir, err := build(version)
	require.NoError(t, err)
	return dir
}

// skipIfShort lets "go test -short" use the test cache, which does not know when the binaries change.
func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("this test runs the binaries")
	}
}

// build keeps its output in the checkout's cache, where the test binaries of all packages share one
// link step. When the tests run under the race detector, so does the service. The hook never does,
// even with -race in GOFLAGS, since it has to start quickly.
func build(release string) (string, error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return "", fmt.Errorf("find the checkout: %w", err)
	}
	root, variant := strings.TrimSpace(string(module)), "bin"+release
	flags := []string{"-tags=sandbox", "-buildvcs=false", "-ldflags=-s -w -X daybook/internal/lib/version.release=" + release}
	if os.Getenv(coverVariable) != "" {
		variant, flags = variant+"-cover", append(flags, "-cover", "-covermode=atomic", "-coverpkg=daybook/...")
	}
	var race []string
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		variant, race = variant+"-race", []string{"-race"}
	}
	dir := filepath.Join(root, ".cache", "sandbox", variant)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	for name, extra := range map[string][]string{"daybook": race, "daybook-hook": {"-race=false"}} {
		cmd := exec.Command("go", slices.Concat([]string{"build"}, flags, extra, []string{"-o", dir, "./cmd/" + name})...)
		cmd.Dir = root
		if out, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("build %s: %w\n%s", name, err, out)
		}
	}
	return dir, nil
}
