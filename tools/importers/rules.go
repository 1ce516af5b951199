package importers

import (
	"context"
	"os"
	"path/filepath"

	"daybook/internal/project"
	"daybook/tools/importers/internal/rules"
	"daybook/tools/importers/internal/source"
)

// readRuleFolder reads the files of rules in a folder. The kind is empty if it has none.
func readRuleFolder(ctx context.Context, dir *os.Root, path string, p project.Project) (kind string, items []source.Item, err error) {
	files, err := source.Files(ctx, dir, rules.Extensions...)
	for _, f := range files {
		if place, ok := rules.PlaceOf(filepath.Join(path, f.Name)); ok {
			kind, items = place.Kind(), append(items, rules.Read(f, place, path, p.Worktree)...)
		}
	}
	return kind, items, err
}

func readRuleFile(path string, place rules.Place, p project.Project) (string, []source.Item, error) {
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return "", nil, err
	}
	defer dir.Close()
	return place.Kind(), rules.Read(source.Open(dir, filepath.Base(path)), place, dir.Name(), p.Worktree), nil
}
