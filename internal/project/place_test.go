package project

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/inode"
)

func find(t *testing.T, dir string) Project {
	t.Helper()
	p, err := Find(dir)
	require.NoError(t, err)
	return p
}

// firstReleaseJournal leaves what the first release did after a save in a folder outside git.
func firstReleaseJournal(t *testing.T, root string) string {
	write(t, filepath.Join(root, MemoryDir, "index.md"), "# Memory Index\n")
	p := find(t, root)
	if p.folderID() == "" {
		t.Skip("this file system keeps no creation times")
	}
	dir, hourAgo := p.journalOfPath(), time.Now().Add(-time.Hour)
	write(t, filepath.Join(dir, rootFile), p.Root+"\n")
	write(t, filepath.Join(dir, ViewCursor), "2")
	require.NoError(t, os.Chtimes(filepath.Join(root, MemoryDir, "index.md"), hourAgo, hourAgo))
	require.NoError(t, os.Chtimes(filepath.Join(dir, ViewCursor), hourAgo, hourAgo))
	return dir
}

func TestAJournalOfTheFirstReleaseIsFoundAndMoved(t *testing.T) {
	_, git := scratchHome(t)
	old := firstReleaseJournal(t, "shop")
	assert.Equal(t, old, find(t, "shop").JournalDir)
	git("init -q shop")
	assert.Equal(t, old, find(t, "shop").JournalDir)

	require.NoError(t, os.Rename("shop", "store"))
	require.Eventually(t, func() bool { // creation times come from a coarse clock
		return os.RemoveAll("shop") == nil && os.Mkdir("shop", 0o700) == nil && inode.Of("shop").Born > inode.Of(old).Born
	}, time.Minute, time.Millisecond)
	assert.NotEqual(t, old, find(t, "shop").JournalDir)
	require.NoError(t, os.CopyFS("copy", os.DirFS("store")))
	assert.NotEqual(t, old, find(t, "copy").JournalDir)

	p := find(t, "store")
	require.Equal(t, old, p.JournalDir)
	require.True(t, p.Misplaced())
	require.NoError(t, p.MoveJournal())
	assert.False(t, p.Current().Misplaced())
	assert.FileExists(t, filepath.Join("store/.git/daybook", ViewCursor))
	assert.NoDirExists(t, old)
}

func TestAJournalOutlivesItsMemoryFilesButNotItsFolder(t *testing.T) {
	scratchHome(t)
	write(t, filepath.Join("shop", MemoryDir, "index.md"), "")
	p := registered(t, "shop")
	if p.folderID() == "" {
		t.Skip("this file system keeps no creation times")
	}
	require.NoError(t, os.RemoveAll("shop/.claude"))
	assert.Equal(t, p.JournalDir, p.Current().JournalDir)
	require.Eventually(t, func() bool { // the new folder may get the same inode number
		return os.RemoveAll("shop") == nil && os.Mkdir("shop", 0o700) == nil && p.Gone()
	}, time.Minute, time.Millisecond)
	assert.NotEqual(t, p.JournalDir, p.Current().JournalDir)
}

func TestAMovedFolderIsKnownByAnIndexUnderASpareName(t *testing.T) {
	for _, ownIndex := range []string{"index.md", "INDEX.md"} {
		scratchHome(t)
		journal := firstReleaseJournal(t, "shop")
		require.NoError(t, os.Rename(filepath.Join("shop", MemoryDir, "index.md"), filepath.Join("shop", MemoryDir, "daybook-index.md")))
		write(t, filepath.Join("shop", MemoryDir, ownIndex), "# Where we are\n")
		require.NoError(t, os.Rename("shop", "store"))
		assert.Equal(t, journal, find(t, "store").JournalDir, ownIndex)
	}
}
