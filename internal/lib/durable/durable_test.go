package durable

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFailedWriteKeepsTheOldFileAndNoOther(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(dir, "view.json")
	require.NoError(t, WriteFile(path, []byte("old"), 0o600))
	err := Write(path, 0o600, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return syscall.ENOSPC
	})
	require.ErrorIs(t, err, syscall.ENOSPC)
	require.ErrorContains(t, err, "write "+path)

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(data))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestNoLinkIsFollowedEvenWithinTheFolder(t *testing.T) {
	base := t.TempDir()
	require.NoError(t, WriteFile(filepath.Join(base, "real", "file"), []byte("four"), 0o600))
	require.NoError(t, os.Symlink("real", filepath.Join(base, "link")))
	require.NoError(t, os.Symlink("file", filepath.Join(base, "real", "link")))
	_, err := OpenDir(base, true, "link", "below")
	require.ErrorIs(t, err, ErrUnsafe)

	dir, err := OpenDir(base, false, "real")
	require.NoError(t, err)
	defer dir.Close()
	_, err = ReadFile(dir, "link", 4)
	require.ErrorIs(t, err, ErrUnsafe)
	_, err = ReadFile(dir, "file", 3)
	require.ErrorIs(t, err, ErrUnsafe)

	require.NoError(t, Replace(dir, "link", []byte("new")))
	data, err := ReadFile(dir, "file", 4)
	require.NoError(t, err)
	assert.Equal(t, "four", string(data))
}
