package views

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/project/memdir"
)

// A Stamp tells, without reading a file, whether it may have changed.
type Stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // in nanoseconds since the Unix epoch
}

// A File is something that stands where a view could.
type File struct {
	Place
	Stamp
}

// A Problem is something in the memory folder that the user should know about.
type Problem struct {
	Path string `json:"path"` // within the memory folder
	What string `json:"problem"`
}

func (p Problem) String() string { return p.Path + ": " + p.What }

// List returns the views that exist, in order, and what cannot be one although it looks like it.
// It also clears away the temporary files of a killed writer.
func (t *Tree) List() (files []File, problems []Problem) {
	if _, _, err := t.entries(""); err != nil {
		return nil, []Problem{{".", err.Error()}}
	}
	for _, category := range events.Categories() {
		dir, names, err := t.entries(category.Folder())
		if err != nil {
			problems = append(problems, Problem{category.Folder(), err.Error()})
		}
		for _, name := range names {
			if !strings.EqualFold(path.Ext(name), ".json") || strings.HasPrefix(name, ".") {
				continue
			}
			slug := strings.TrimSuffix(name, ".json")
			if !events.IsSlug(slug) {
				if head, _ := memdir.Head(dir, name); memdir.MeantAsRecord(head) {
					problems = append(problems, Problem{
						category.Folder() + "/" + name, "not read: the name should be a-z, 0-9 and hyphens, then .json",
					})
				}
			} else if info, err := dir.Lstat(name); err == nil {
				files = append(files, File{Place{category, slug}, Stamp{info.Size(), info.ModTime().UnixNano()}})
			}
		}
	}
	return files, problems
}

// entries returns the sorted names in a folder. A missing folder is an empty one.
func (t *Tree) entries(folder string) (*os.Root, []string, error) {
	dir, err := t.dir(folder, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	f, err := dir.Open(".")
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	names, err := f.Readdirnames(-1)
	for _, name := range names {
		if durable.IsTemp(name) {
			_ = dir.Remove(name)
		}
	}
	slices.Sort(names)
	return dir, names, err
}
