// Package memdir tells daybook's files in .claude/memory from those that people keep there themselves.
//
// A name alone never makes a file daybook's: its content must be what daybook or claude-memory writes. Nothing here
// replaces or removes any other file. The package links little, since daybook-hook's guard uses it.
package memdir

import (
	"io"
	"os"
	"strings"
	"syscall"

	"daybook/internal/lib/durable"
	"daybook/internal/project"
)

// headSize is how much of a file is read where its beginning tells who wrote it.
const headSize = 4 << 10

// Folders are the folders of the categories. A test holds them equal to those of package events, which is too
// large for the hook.
var Folders = []string{"constraints", "decisions", "preferences", "runbooks", "sessions", "tech-debt"}

// A Dir is an open memory folder.
type Dir struct{ *os.Root }

// Open opens the memory folder of the project at root. With create set, it makes a missing one.
func Open(root string, create bool) (Dir, error) {
	dir, err := durable.OpenDir(root, create, strings.Split(project.MemoryDir, "/")...)
	return Dir{dir}, err
}

// Head returns the beginning of the file name in dir. It reports false unless that is a regular file that can be read.
func Head(dir *os.Root, name string) ([]byte, bool) {
	if info, err := dir.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil, false
	}
	f, err := dir.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, false
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, headSize))
	return head, err == nil
}

// withoutBOM returns a file's text without the byte order mark that an editor may have added.
func withoutBOM(file []byte) string { return strings.TrimPrefix(string(file), "\uFEFF") }
