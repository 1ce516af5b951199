package importers

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"daybook/internal/project"
	"daybook/tools/importers/internal/adr"
	"daybook/tools/importers/internal/automemory"
	"daybook/tools/importers/internal/claudemem"
	"daybook/tools/importers/internal/records"
	"daybook/tools/importers/internal/rules"
	"daybook/tools/importers/internal/source"
)

// The kinds of source, as a report names them.
const (
	kindStore      = "claude-memory"
	kindExport     = "export"
	kindAutoMemory = "auto-memory"
	kindADR        = "adr"
	kindClaudeMem  = "claude-mem"
)

var errUnknown = errors.New("it is not a source that daybook knows: a claude-memory store, an export in JSON Lines, " +
	`Claude Code's auto memory, decision records with a "Decision" heading, claude-mem's database, ` +
	"or a coding agent's rules in their usual place, such as .cursor/rules or CLAUDE.md")

// read recognises a source by what it holds. Only the path itself may lead through a symlink.
func read(ctx context.Context, path string, o Options) (kind string, items []source.Item, err error) {
	defer func() {
		if err == nil && kind != kindClaudeMem && (len(o.From) > 0 || o.Sensitive) {
			err = errors.New("--from and --sensitive are only for claude-mem's database")
		}
	}()
	if path == "-" {
		return readExport(ctx, o.Stdin)
	}
	var named string
	info, err := os.Stat(path)
	if err == nil {
		named, err = filepath.Abs(path)
	}
	if err == nil {
		path, err = filepath.EvalSymlinks(named)
	}
	switch {
	case err != nil:
		return "", nil, err
	case info.IsDir():
		return readFolder(ctx, path, o)
	case !info.Mode().IsRegular():
		return "", nil, errors.New(`it is not a regular file or a folder; "-" reads an export from standard input`)
	}
	for _, spelling := range []string{path, named} { // tools share one file of rules through symlinks
		if place, ok := rules.PlaceOf(spelling); ok {
			return readRuleFile(path, place, o.Project)
		}
	}
	return readFile(ctx, path, info.Size(), o)
}

func readFolder(ctx context.Context, path string, o Options) (string, []source.Item, error) {
	dir, err := os.OpenRoot(path)
	if err != nil {
		return "", nil, err
	}
	defer dir.Close()
	has := func(name string, mode os.FileMode) bool {
		info, err := dir.Lstat(name)
		return err == nil && info.Mode().Type() == mode
	}
	switch {
	case path == filepath.Join(o.Project.Root, project.MemoryDir):
		notes, err := readNotes(ctx, dir, path, o.Project)
		if err == nil && len(notes) == 0 {
			err = errors.New("that is this project's own memory; name the folder or file to import, or the project to import into with -C")
		}
		return kindAutoMemory, notes, err
	case has(project.MemoryDir, os.ModeDir):
		return readFolder(ctx, filepath.Join(path, project.MemoryDir), o)
	case has(claudemem.File, 0):
		return readDatabase(ctx, filepath.Join(path, claudemem.File), o)
	case has(automemory.Folder+"/"+automemory.Index, 0):
		return readFolder(ctx, filepath.Join(path, automemory.Folder), o)
	case has("memory-config.json", 0), filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path) == project.MemoryDir, records.IsStore(dir):
		return readStore(ctx, dir, path, o.Project)
	case rules.IsFolder(path):
		if kind, items, err := readRuleFolder(ctx, dir, path, o.Project); err != nil || len(items) > 0 {
			return kind, items, err
		}
	}
	files, err := source.Files(ctx, dir, adr.Extensions...)
	if err != nil {
		return "", nil, err
	}
	return readMarkdown(ctx, files, path, o)
}

func readFile(ctx context.Context, path string, size int64, o Options) (string, []source.Item, error) {
	if source.HasExt(path, adr.Extensions...) {
		dir, err := os.OpenRoot(filepath.Dir(path))
		if err != nil {
			return "", nil, err
		}
		defer dir.Close()
		return readMarkdown(ctx, []source.File{source.Open(dir, filepath.Base(path))}, dir.Name(), o)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", nil, err
	}
	defer f.Close()
	in := bufio.NewReader(f)
	if start, _ := in.Peek(len(claudemem.Magic)); string(start) == claudemem.Magic {
		return readDatabase(ctx, path, o)
	} else if size > source.MaxBytes {
		return "", nil, source.ErrTooLarge
	}
	return readExport(ctx, in)
}

func readDatabase(ctx context.Context, path string, o Options) (string, []source.Item, error) {
	items, err := claudemem.Read(ctx, path, claudemem.Options{
		Here: filepath.Base(o.Project.Root), From: o.From, Sensitive: o.Sensitive, Checkouts: append(o.Project.LinkedWorktrees(), o.Project.Root),
	})
	return kindClaudeMem, items, err
}

func readExport(ctx context.Context, in io.Reader) (string, []source.Item, error) {
	data, err := io.ReadAll(io.LimitReader(in, source.MaxBytes+1))
	if err != nil {
		return "", nil, err
	} else if len(data) > source.MaxBytes {
		return "", nil, source.ErrTooLarge
	}
	items, err := records.ReadLines(ctx, data)
	if errors.Is(err, records.ErrNotLines) {
		err = errUnknown
	}
	return kindExport, items, err
}

func readMarkdown(ctx context.Context, files []source.File, dir string, o Options) (string, []source.Item, error) {
	if automemory.Is(files, dir) {
		items, err := automemory.Read(ctx, files, dir, o.Project.Worktree)
		return kindAutoMemory, items, err
	}
	items, err := adr.ReadAll(ctx, files, dir, o.Project.Worktree)
	if err == nil && !slices.ContainsFunc(items, func(item source.Item) bool { return !errors.Is(item.Skipped, adr.ErrNoDecision) }) {
		err = errUnknown
	}
	return kindADR, items, err
}
