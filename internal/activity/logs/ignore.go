package logs

import (
	"io/fs"
	"slices"

	"daybook/internal/lib/durable"
	"daybook/internal/project/memdir"
)

// keepOutOfGit hides the logs, and nothing else, since the store around them may be under version control.
func (f Files) keepOutOfGit() error {
	if memdir.IgnoreKeeper(f.dir) == memdir.Person && !f.hasFirstIgnore() {
		return nil
	}
	families, err := fs.ReadDir(f.dir.FS(), ".")
	if err != nil {
		return err
	}
	lines := []string{"/" + memdir.LogCursor}
	for _, family := range families {
		if name := family.Name(); name == Family(name) && f.hasLogs(name) {
			lines = append(lines, "/"+name+"/????-??-??"+extension)
		}
	}
	return memdir.WriteIgnore(f.dir, lines)
}

// hasFirstIgnore reports whether the .gitignore is the first release's, which hid everything. A person might write
// the same line, but hardly into a file that only they can read.
func (f Files) hasFirstIgnore() bool {
	text, _ := memdir.Head(f.dir, memdir.IgnoreFile)
	info, err := f.dir.Lstat(memdir.IgnoreFile)
	_, cursorErr := f.dir.Lstat(memdir.LogCursor)
	return string(text) == "*\n" && err == nil && info.Mode().Perm() == 0o600 && cursorErr == nil
}

func (f Files) hasLogs(family string) bool {
	dir, err := durable.Descend(f.dir, family, false)
	if err != nil {
		return false
	}
	defer dir.Close()
	files, _ := fs.ReadDir(dir.FS(), ".")
	return slices.ContainsFunc(files, func(file fs.DirEntry) bool { return memdir.IsLog(dir, file.Name()) })
}
