// Package project decides which memory a directory belongs to and where that memory's files are.
//
// Find is on every hook's path, so it never runs git and writes nothing. For git's settings, and for refs that
// are not plain files, the package asks git and keeps the answer. It runs none of a repository's own programs,
// and does without git if that is missing or slow.
package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"daybook/internal/lib/inode"
)

// MemoryDir is where the views are, relative to a project's root.
const MemoryDir = ".claude/memory"

// The index is IndexFile, in MemoryDir. If a person's own file has that name, it takes one that matches SpareIndexes.
const (
	IndexFile    = "index.md"
	SpareIndexes = "daybook-index*.md"
)

// ViewCursor is the file in the journal directory that says up to which event the views have been written.
const ViewCursor = "cache/views.cursor"

// A Project is one memory, as seen from the directory where a command or session started.
// All paths are absolute and free of symlinks.
type Project struct {
	Root       string // holds the views: the main worktree, or a bare repository itself
	Worktree   string // the checkout around Launch; Root outside git
	Launch     string
	JournalDir string

	git    repository // zero outside git
	home   string
	folder inode.ID // of Root

	personal bool
}

var errNoHome = errors.New("HOME is not set; daybook keeps its backups and settings there")

// Find returns the project around dir. An empty dir stands for the working directory.
func Find(dir string) (Project, error) {
	launch, err := resolve(dir)
	if err != nil {
		return Project{}, fmt.Errorf("find the project: %w", err)
	}
	if !isDir(launch) {
		return Project{}, fmt.Errorf("find the project: %s is not a directory", launch)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return Project{}, errNoHome
	}
	if resolved, err := resolve(home); err == nil {
		home = resolved
	}
	if store, ok := personalAround(launch, home); ok {
		return store, nil
	}

	p := Project{Root: launch, Worktree: launch, Launch: launch, home: home}
	if top, ok := p.climb(isWorktree); ok {
		p.git = repositoryAt(top)
		p.Worktree, p.Root = top, p.git.mainWorktree(top)
	} else if isBare(launch) {
		p.git = repository{dir: launch, common: launch}
	} else if top, ok := p.climb(HasStore); ok {
		p.Worktree, p.Root = top, top
	}
	p.folder = inode.Of(p.Root)
	p.JournalDir = p.journalDir()
	return p, nil
}

// Follow returns p as seen from a directory to which its session has gone, if that is in another of its worktrees.
// Otherwise it returns p.
func (p Project) Follow(dir string) Project {
	if dir == "" {
		return p
	}
	if there, err := Find(dir); err == nil && there.Root == p.Root && there.Worktree != p.Worktree {
		return there
	}
	return p
}

// climb returns the nearest directory, from Launch upwards, that passes test. It stops below the
// home directory and the file system's root, which would join unrelated projects.
func (p *Project) climb(test func(dir string) bool) (string, bool) {
	for dir := p.Launch; ; dir = filepath.Dir(dir) {
		if test(dir) {
			return dir, true
		}
		if p.isTop(dir) || p.isTop(filepath.Dir(dir)) {
			return "", false
		}
	}
}

func (p Project) isTop(dir string) bool { return dir == p.home || dir == filepath.Dir(dir) }

// StrayWarning tells the user what to do about a store that claude-memory left in the launch folder.
// It is "" if there is none.
func (p Project) StrayWarning() string {
	if p.Launch == p.Worktree || !HasStore(p.Launch) {
		return ""
	}
	return fmt.Sprintf("%s is a claude-memory store that daybook does not read, since the project has one memory. "+
		"Move its category folders into %s to adopt them.", filepath.Join(p.Launch, MemoryDir), filepath.Join(p.Root, MemoryDir))
}

// HasStore reports whether dir has a memory folder.
func HasStore(dir string) bool { return isDir(filepath.Join(dir, MemoryDir)) }

// Folder returns the path of Launch within its worktree, with slashes, or "" at the top.
func (p Project) Folder() string {
	folder, err := filepath.Rel(p.Worktree, p.Launch)
	if err != nil || folder == "." {
		return ""
	}
	return filepath.ToSlash(folder)
}

func resolve(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
