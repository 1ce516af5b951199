package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"daybook/internal/lib/durable"
	"daybook/internal/lib/inode"
)

// folderFile, in a project's folder of the data directory, holds the folder id of the last project at that path.
const folderFile = "folder"

// folderID names the root directory itself, whatever its path. Without a creation time it is "", since an inode
// number alone soon belongs to another directory.
func (p Project) folderID() string {
	if p.folder.Born == 0 {
		return ""
	}
	return fmt.Sprintf("%x-%x", p.folder.Born, p.folder.Number)
}

func journalOfFolder(id string) string { return filepath.Join(DataDir(), "journals", id) }

// journalOfPath is where the first release kept every journal outside git.
func (p Project) journalOfPath() string { return filepath.Join(p.userDir(), "journal") }

// place returns where the journal belongs: in the repository, or else under the folder's id.
func (p Project) place() string {
	switch {
	case p.personal:
		return p.JournalDir
	case p.git.exists():
		return p.git.journalDir()
	case p.folderID() != "":
		return journalOfFolder(p.folderID())
	}
	return p.journalOfPath()
}

// journalDir returns where the journal is, which is its place unless it has yet to be moved there.
func (p Project) journalDir() string {
	place := p.place()
	if isDir(place) {
		return place
	}
	for _, find := range []func() string{p.journalBeforeGit, p.journalAtSamePath, p.journalBeforeRestore, p.journalBeforeRename} {
		if dir := find(); dir != "" && isDir(dir) {
			return dir
		}
	}
	return place
}

func (p Project) journalBeforeGit() string {
	if p.folderID() == "" {
		return ""
	}
	return journalOfFolder(p.folderID())
}

// journalAtSamePath leaves out a journal that is older than the folder, and so was that of an earlier one at
// this path. A folder that has brought its memory files along counts as the same one, restored.
func (p Project) journalAtSamePath() string {
	dir := p.journalOfPath()
	restored := p.hasIndex() && (!p.git.exists() || p.wroteIndex(dir)) // a clone may bring memory files too
	if born := inode.Of(dir).Born; born != 0 && born < p.folder.Born && !restored {
		return ""
	}
	return dir
}

// journalBeforeRestore finds the journal of a folder that came back from a backup, or to a new machine, and so
// has a new id. It is at the path where the journal was last used, and has its memory files.
func (p Project) journalBeforeRestore() string {
	id := firstLine(filepath.Join(p.userDir(), folderFile))
	if id == "" || !p.hasIndex() {
		return ""
	}
	dir := journalOfFolder(id)
	if firstLine(filepath.Join(dir, rootFile)) != p.Root || p.git.exists() && !p.wroteIndex(dir) {
		return "" // a clone may bring memory files too
	}
	return dir
}

// journalBeforeRename finds the journal of a folder that has moved without its id being of use: to another file
// system, or before the id was recorded. That journal wrote the folder's index, and has lost its own folder.
func (p Project) journalBeforeRename() (found string) {
	if !p.hasIndex() {
		return ""
	}
	data := os.DirFS(DataDir())
	byPath, _ := fs.Glob(data, "projects/*/journal")
	byFolder, _ := fs.Glob(data, "journals/*")
	for _, name := range append(byPath, byFolder...) {
		dir := filepath.Join(DataDir(), name)
		if !p.wroteIndex(dir) {
			continue
		}
		last := firstLine(filepath.Join(dir, rootFile))
		if HasStore(last) || (Project{folder: inode.Of(last)}).journalBeforeGit() == dir {
			continue // this folder is a copy
		}
		if found != "" {
			return "" // it could be either
		}
		found = dir
	}
	return found
}

// wroteIndex reports whether the journal in dir saved its views' cursor just after this project's index was
// written, as the ledger does. A move keeps a file's time, while a clone or a plain copy does not.
func (p Project) wroteIndex(dir string) bool {
	saved := modified(filepath.Join(dir, ViewCursor))
	return slices.ContainsFunc(p.indexes(), func(name string) bool {
		lag := saved.Sub(modified(filepath.Join(p.Root, MemoryDir, name)))
		return lag >= 0 && lag < 100*time.Millisecond
	})
}

func (p Project) hasIndex() bool { return len(p.indexes()) > 0 }

// indexes returns the files in the memory folder that have a name which the index may have.
func (p Project) indexes() []string {
	folder := os.DirFS(filepath.Join(p.Root, MemoryDir))
	usual, _ := fs.Glob(folder, IndexFile)
	spare, _ := fs.Glob(folder, SpareIndexes)
	return append(usual, spare...)
}

// modified returns the zero time for a file that does not exist.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Current returns the project as Find sees it now, since a service may have moved the journal.
func (p Project) Current() Project {
	if now, err := Find(p.Launch); err == nil {
		return now
	}
	return p
}

// Gone reports whether the project's folder is no longer at Root.
func (p Project) Gone() bool { return inode.Of(p.Root) != p.folder || !isDir(p.Root) }

// EnteredGit reports whether "git init" has been run in the project since it was found.
func (p Project) EnteredGit() bool { return !p.personal && !p.git.exists() && isWorktree(p.Root) }

// Misplaced reports whether MoveJournal has work to do.
func (p Project) Misplaced() bool { return p.JournalDir != p.place() }

// MoveJournal takes the journal to where it belongs. The caller must hold the journal's lock. After a failure
// the journal is still whole, and Find still finds it.
func (p Project) MoveJournal() error {
	from, to := p.JournalDir, p.place()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	if err := os.Rename(from, to); err == nil {
		return durable.SyncDir(filepath.Dir(to))
	} else if isDir(to) {
		return err
	}
	// The two are on different file systems.
	staging := to + ".new"
	err := os.RemoveAll(staging)
	if err == nil {
		err = copyDurably(from, staging)
	}
	if err == nil {
		err = os.Rename(staging, to)
	}
	if err == nil {
		err = durable.SyncDir(filepath.Dir(to))
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(staging))
	}
	return os.RemoveAll(from)
}

// copyDurably differs from os.CopyFS in that it syncs the files and keeps them for the owner alone.
func copyDurably(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		case !entry.Type().IsRegular():
			return nil
		}
		f, err := os.Open(filepath.Join(from, name))
		if err != nil {
			return err
		}
		defer f.Close()
		return durable.Write(filepath.Join(to, name), 0o600, func(w io.Writer) error {
			_, err := io.Copy(w, f)
			return err
		})
	})
}
