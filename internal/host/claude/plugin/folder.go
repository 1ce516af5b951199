package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"daybook/internal/host/setup"
	"daybook/internal/lib/durable"
)

const receiptName = ".daybook.json"

// A receipt marks a folder as ours. It lists a file before that file is written, and names a build
// only once all of that build's files are in place, so interrupted work is recognized and redone.
type receipt struct {
	setup.Build
	Files []string `json:"files"`
}

// readReceipt returns the receipt in dir, and whether there is one.
func readReceipt(dir string) (r receipt, ours bool, err error) {
	name := filepath.Join(dir, receiptName)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return receipt{}, false, nil
	}
	if err != nil {
		return receipt{}, false, err
	}
	if err := json.Unmarshal(data, &r); err != nil {
		return receipt{}, false, fmt.Errorf(`%s is damaged (%w); delete the plugin's folder and run "daybook install"`, name, err)
	}
	return r, true, nil
}

func (r receipt) write(dir string) error {
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(dir, receiptName), append(data, '\n'), 0o644)
}

// Write makes dir hold the plugin for b, ready for "claude --plugin-dir". It replaces the files of
// any other build, and removes those that b does not have. If that would overwrite a file that
// daybook did not write, as in the folder of another plugin, it fails and changes nothing.
func Write(dir string, b setup.Build) error {
	old, _, err := readReceipt(dir)
	if err == nil {
		err = replace(dir, old, b)
	}
	if err != nil {
		return fmt.Errorf("write the plugin: %w", err)
	}
	return nil
}

// Refresh brings a plugin folder that an older build wrote up to b, and reports whether it did.
// Claude Code loads the folder in place, so the next session sees the change.
//
// It leaves alone a folder that is missing, is not daybook's, is newer than b, or runs another
// daybook-hook that still exists. When the folder is current it costs one small read.
func Refresh(dir string, b setup.Build) (changed bool, err error) {
	if dir == "" { // An unset CLAUDE_PLUGIN_ROOT does not mean the working directory.
		return false, nil
	}
	old, ours, err := readReceipt(dir)
	if err != nil || !ours || old.Build == b || old.Compare(b) > 0 {
		return false, err
	}
	if installed, err := os.Stat(old.Hook()); err == nil && old.BinDir != "" {
		if old.Compare(b) == 0 || !leadsTo(b.Hook(), installed) {
			return false, nil
		}
		// The installed path may be a link that outlives upgrades, where b's is what it resolves to.
		b.BinDir = old.BinDir
	}
	if err := replace(dir, old, b); err != nil {
		return false, fmt.Errorf("refresh the plugin: %w", err)
	}
	return true, nil
}

// leadsTo reports whether name leads to the given file.
func leadsTo(name string, file fs.FileInfo) bool {
	info, err := os.Stat(name)
	return err == nil && os.SameFile(info, file)
}

// replace takes dir from the state that old describes to the files of b.
func replace(dir string, old receipt, b setup.Build) error {
	if err := b.Check(); err != nil {
		return err
	}
	files, err := render(b)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	added, dropped := without(names, old.Files), without(old.Files, names)
	for _, name := range added {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s is not daybook's file; move it away or choose another folder", filepath.Join(dir, name))
		}
	}
	if err := (receipt{old.Build, slices.Concat(old.Files, added)}).write(dir); err != nil {
		return err
	}
	for _, name := range names {
		perm := fs.FileMode(0o644)
		if path.Dir(name) == "bin" {
			perm = 0o755
		}
		if err := durable.WriteFile(filepath.Join(dir, name), files[name], perm); err != nil {
			return err
		}
	}
	if err := removeFiles(dir, dropped); err != nil {
		return err
	}
	return receipt{b, names}.write(dir)
}

// remove deletes our files from dir, and dir too if nothing else is in it. It reports whether dir
// held the plugin.
func remove(dir string) (bool, error) {
	r, ours, err := readReceipt(dir)
	if err != nil || !ours {
		return false, err
	}
	if err := removeFiles(dir, append(r.Files, receiptName)); err != nil {
		return false, err
	}
	_ = os.Remove(dir) // Fails if the user keeps files there.
	return true, nil
}

// removeFiles deletes the named files in order, with the folders that this empties. The names come
// from disk, so they are confined to dir.
func removeFiles(dir string, names []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for parent := path.Dir(name); parent != "." && root.Remove(parent) == nil; {
			parent = path.Dir(parent)
		}
	}
	return nil
}

// without returns the names that are not among others.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
