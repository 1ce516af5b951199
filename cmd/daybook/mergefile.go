package main

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"strings"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/team/merge"
)

// mergeFileCmd is git's merge driver for the views. When it fails, git merges the lines of the same three files.
type mergeFileCmd struct {
	Path   string `arg:"" help:"Where the result belongs."`
	Base   string `arg:"" help:"A copy of the common ancestor."`
	Ours   string `arg:"" help:"A copy of our version, which receives the result."`
	Theirs string `arg:"" help:"A copy of their version."`
}

func (mergeFileCmd) Help() string { return examples(`merge-file %P %O %A %B`) }

func (c *mergeFileCmd) Run() error {
	category, categoryErr := events.ParseCategory(path.Base(path.Dir(c.Path)))
	base, baseErr := os.ReadFile(c.Base)
	ours, oursErr := os.ReadFile(c.Ours)
	theirs, theirsErr := os.ReadFile(c.Theirs)
	if err := cmp.Or(categoryErr, baseErr, oursErr, theirsErr); err != nil {
		return err
	}
	if len(base) == 0 {
		return fmt.Errorf("both sides added %s; to keep both memories, give one another file name", c.Path)
	}
	files := merge.Versions[[]byte]{Base: base, Ours: ours, Theirs: theirs}
	merged, conflicts, err := merge.Records(files, category, strings.TrimSuffix(path.Base(c.Path), ".json"))
	if err != nil {
		return fmt.Errorf("%s is left to git, which merges its lines: %w", c.Path, err)
	}
	// Each side must have the other's changes before the ancestor does, or a failed write would take them back.
	for _, file := range []struct {
		path string
		data []byte
	}{{c.Ours, merged.Ours}, {c.Theirs, merged.Theirs}, {c.Base, merged.Base}} {
		if err := durable.ReplaceFile(file.path, file.data); err != nil {
			return err
		}
	}
	if len(conflicts) > 0 {
		return fmt.Errorf("both sides changed %s in %s, so git merges those lines", strings.Join(conflicts, " and "), c.Path)
	}
	return nil
}
