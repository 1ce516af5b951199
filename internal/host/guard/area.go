package guard

import (
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

// An Area is a kind of place that only daybook or the user may write.
type Area string

// Journal includes the backups and all else in the user's data directory.
const (
	Elsewhere Area = ""
	Views     Area = "views"
	Journal   Area = "journal"
	Settings  Area = "settings"
)

const (
	separator = string(filepath.Separator)
	// maxPath is longer than any path that a system opens.
	maxPath  = 4096
	maxLinks = 40
)

// Abs returns path as seen from dir. Unlike filepath.Join it leaves ".." alone, since what that means
// depends on the symlinks before it.
func Abs(dir, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + separator + path
}

// Locate returns the area that a write to the absolute path would touch, whether the writer follows
// a symlink there or replaces it. Letter case never matters, as on macOS.
func Locate(p project.Project, path string) Area {
	if len(path) > maxPath {
		path = filepath.Clean(path)
	}
	if area := LocateEntry(p, path); area != Elsewhere || len(path) > maxPath {
		return area
	}
	return locate(p, resolve(path))
}

// LocateEntry is Locate for removing or renaming, which acts on a symlink and not on its target.
func LocateEntry(p project.Project, path string) Area {
	if len(path) > maxPath {
		return Elsewhere
	}
	dir, name := filepath.Split(path)
	return locate(p, filepath.Join(resolve(dir), name))
}

func locate(p project.Project, path string) Area {
	config := project.UserConfig()
	switch {
	case within(path, p.JournalDir), within(path, resolve(project.DataDir())):
		return Journal
	case within(path, resolve(filepath.Dir(config))), within(path, resolve(config)):
		return Settings
	}
	names := strings.Split(path, separator)
	for i := 1; i+1 < len(names); i++ {
		switch strings.ToLower(names[i] + "/" + names[i+1]) {
		case ".git/daybook":
			return Journal
		case project.MemoryDir:
			if memdir.Claims(strings.Join(names[:i+2], separator), names[i+2:]) && keeps(p, strings.Join(names[:i], separator)+separator) {
				return Views
			}
		}
	}
	return Elsewhere
}

// keeps reports whether the memory folder in dir is daybook's: that of any worktree of p, or of another
// project that has a journal.
func keeps(p project.Project, dir string) bool {
	if dir = filepath.Clean(dir); strings.EqualFold(dir, p.Root) || strings.EqualFold(dir, p.Worktree) {
		return true
	}
	other, err := project.Find(dir)
	if err != nil || !strings.EqualFold(other.Worktree, dir) {
		return false
	}
	_, err = os.Stat(other.JournalDir)
	return other.JournalDir == p.JournalDir || err == nil && other.Enabled()
}

func within(path, dir string) bool {
	return strings.HasPrefix(strings.ToLower(path)+separator, strings.ToLower(dir)+separator)
}

// resolve is filepath.EvalSymlinks for a path that need not exist yet, and neither need the target of
// a link in it.
func resolve(path string) string {
	var done string
	for links := 0; path != ""; {
		if filepath.IsAbs(path) {
			done = filepath.VolumeName(path) + separator
			path = strings.TrimLeft(filepath.FromSlash(path)[len(done):], separator)
		}
		name, rest, _ := strings.Cut(path, separator)
		next := filepath.Join(done, name)
		if path = strings.TrimLeft(rest, separator); links < maxLinks {
			if target, err := os.Readlink(next); err == nil {
				path, links = target+separator+path, links+1
				continue
			}
		}
		done = next
	}
	return done
}
