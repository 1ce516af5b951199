package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/lib/durable"
	"daybook/internal/lib/inode"
	"daybook/internal/lib/owner"
)

// PersonalDir returns the root of the user's personal store, which need not exist.
func PersonalDir() string { return filepath.Join(DataDir(), "personal") }

// PersonalJournalDir returns the journal directory of the personal store whose root is dir.
func PersonalJournalDir(dir string) string { return filepath.Join(dir, "journal") }

// Personal returns the user's personal store, and makes its folder if there is none. It is a project outside git,
// wherever it lies, and is never among those that Known returns.
func Personal() (Project, error) {
	if userHome() == "" {
		return Project{}, errNoHome
	}
	if err := owner.CheckRoot(PersonalDir()); err != nil {
		return Project{}, err
	}
	// The home directory may be a repository. The data directory's file covers the backup too, and the store
	// has its own in case it is a symlink into another.
	for _, dir := range []string{DataDir(), PersonalDir()} {
		if err := hideFromGit(dir); err != nil {
			return Project{}, fmt.Errorf("prepare the personal store: %w", err)
		}
	}
	return Find(PersonalDir())
}

func hideFromGit(dir string) error {
	path := filepath.Join(dir, ".gitignore")
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return durable.WriteFile(path, []byte("*\n"), 0o600)
}

// personalAround returns the personal store, if dir is in it.
func personalAround(dir, home string) (Project, bool) {
	store, err := os.Stat(PersonalDir())
	if err != nil {
		return Project{}, false
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, store) {
			return Project{
				Root: dir, Worktree: dir, Launch: dir, JournalDir: PersonalJournalDir(dir),
				home: home, folder: inode.Of(dir), personal: true,
			}, true
		}
	}
	return Project{}, false
}

// IsPersonal reports whether p is the user's personal store.
func (p Project) IsPersonal() bool { return p.personal }
