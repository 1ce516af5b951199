package records

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

// IsStore reports whether a folder has a record in the folder of any category.
func IsStore(dir *os.Root) bool {
	return slices.ContainsFunc(events.Categories(), func(c events.Category) bool {
		if info, err := dir.Lstat(c.Folder()); err != nil || !info.IsDir() {
			return false
		}
		entries, _ := fs.ReadDir(dir.FS(), c.Folder())
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
			_, err := events.ParseView(source.Open(dir, c.Folder()+"/"+e.Name()).Data, c, "")
			return err == nil
		})
	})
}

// ReadStore returns the records of a claude-memory store, in any status.
func ReadStore(ctx context.Context, dir *os.Root) ([]source.Item, error) {
	files, err := source.Files(ctx, dir, ".json")
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f source.File) bool { return f.Name == "memory-config.json" })
	return source.Map(ctx, files, func(f source.File) source.Item {
		if f.Err != nil {
			return source.Skip(f.Name, f.Err)
		}
		folder, _, _ := strings.Cut(f.Name, "/")
		category, err := events.ParseCategory(folder)
		if err != nil {
			return source.Skip(f.Name, errors.New("it is not in the folder of a category"))
		}
		r, err := events.ParseView(f.Data, category, f.Stem())
		if err != nil {
			return source.Skip(f.Name, err)
		}
		return item(f.Name, r, events.Notes{})
	})
}
