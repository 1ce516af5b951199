package project

import (
	"encoding/hex"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/lib/durable"
)

// Files in a project's folder of the data directory.
const (
	pathFile   = "path"   // the project's root
	switchFile = "switch" // "on" or "off", once the user has chosen
)

// DataDir returns the user's directory for backups, the plugin and the list of projects.
func DataDir() string {
	return filepath.Join(xdg("XDG_DATA_HOME", userHome(), ".local/share"), "daybook")
}

// BackupDir returns the directory of the user's continuous backups.
func BackupDir() string { return filepath.Join(DataDir(), "backups") }

// CacheDir returns the user's directory for what can be downloaded or computed again, such as the embedding model.
func CacheDir() string {
	return filepath.Join(xdg("XDG_CACHE_HOME", userHome(), ".cache"), "daybook")
}

// UserConfig returns the path of the user's own configuration file.
func UserConfig() string {
	return filepath.Join(xdg("XDG_CONFIG_HOME", userHome(), ".config"), "daybook", "config.json")
}

func userHome() string {
	home, _ := os.UserHomeDir() // Find reports a missing home
	return home
}

func xdg(variable, home, fallback string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(home, fallback)
}

func (p Project) spelledUserDir() string {
	h := fnv.New128a()
	h.Write([]byte(p.Root))
	return filepath.Join(DataDir(), "projects", hex.EncodeToString(h.Sum(nil)))
}

// Enabled reports whether hooks act in this project. They do unless the user said otherwise, except
// in the home directory and the file system's root. They never act in the personal store.
func (p Project) Enabled() bool {
	if p.personal {
		return false
	}
	if choice := firstLine(filepath.Join(p.userDir(), switchFile)); choice != "" {
		return choice == "on"
	}
	return !p.isTop(p.Root)
}

// SetEnabled records the user's choice, outside the repository, for every spelling of the project's folder.
func (p Project) SetEnabled(on bool) error {
	choice := "off"
	if on {
		choice = "on"
	}
	err := p.list()
	for _, dir := range append(p.userDirs(), p.userDir()) {
		err = errors.Join(err, writeLine(filepath.Join(dir, switchFile), choice))
	}
	return err
}

// Register adds the project to those that Known returns.
func (p Project) Register() error {
	if p.personal {
		return nil
	}
	return errors.Join(
		p.list(),
		writeLine(filepath.Join(p.userDir(), folderFile), p.folderID()),
		writeLine(filepath.Join(p.JournalDir, rootFile), p.Root))
}

// Known returns the roots of the user's projects, sorted, including ones that no longer exist.
func Known() ([]string, error) {
	dir := filepath.Join(DataDir(), "projects")
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var roots []string
	for _, entry := range entries {
		if root, err := os.ReadFile(filepath.Join(dir, entry.Name(), pathFile)); err == nil {
			roots = append(roots, strings.TrimSuffix(string(root), "\n"))
		}
	}
	slices.Sort(roots)
	return roots, nil
}

func writeLine(path, line string) error {
	if firstLine(path) == line {
		return nil
	}
	return durable.WriteFile(path, []byte(line+"\n"), 0o600)
}
