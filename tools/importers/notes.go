package importers

import (
	"context"
	"os"
	"slices"
	"strings"

	"daybook/internal/project"
	"daybook/internal/project/memdir"
	"daybook/tools/importers/internal/automemory"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/records"
	"daybook/tools/importers/internal/source"
)

// readNotes reads the Markdown files of a memory folder as auto memory, but for those that daybook wrote.
func readNotes(ctx context.Context, dir *os.Root, path string, p project.Project) ([]source.Item, error) {
	files, err := source.Files(ctx, dir, markdown.Extensions...)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f source.File) bool {
		return !source.HasExt(f.Name, markdown.Extensions...) || memdir.Claims(path, strings.Split(f.Name, "/"))
	})
	return automemory.Read(ctx, files, path, p.Worktree)
}

func readNotesAt(ctx context.Context, path string, p project.Project) ([]source.Item, error) {
	dir, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return readNotes(ctx, dir, path, p)
}

// readStore reads another project's memory folder, in which auto memory may be kept beside the records.
func readStore(ctx context.Context, dir *os.Root, path string, p project.Project) (string, []source.Item, error) {
	items, err := records.ReadStore(ctx, dir)
	if err != nil {
		return kindStore, nil, err
	}
	notes, err := readNotes(ctx, dir, path, p)
	if len(items) == 0 && len(notes) > 0 {
		return kindAutoMemory, notes, err
	}
	return kindStore, append(items, notes...), err
}
