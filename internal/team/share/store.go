package share

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

// maxFile is the size of the largest file that is read: the index of a very large store.
const maxFile = 64 << 20

// setUpFiles are committed, so that every clone shares in the same way.
var setUpFiles = []string{memdir.IgnoreFile, memdir.AttributesFile, config.ProjectFile}

// A store is the memory folder of one worktree. A name is a path within that folder.
type store struct {
	project  project.Project
	dir      memdir.Dir
	config   *config.Files
	settings config.Share
}

func open(p project.Project) (store, error) {
	if !p.HasCheckout() {
		return store{}, errNoGit
	}
	return openFolder(p, true)
}

func openFolder(p project.Project, create bool) (store, error) {
	dir, err := memdir.Open(p.Worktree, create)
	files := config.For(p.Worktree)
	return store{p, dir, files, files.LoadProject().Share}, err
}

func folders(categories []events.Category) (names []string) {
	for _, category := range categories {
		names = append(names, category.Folder())
	}
	return names
}

func fromTop(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = project.MemoryDir + "/" + name
	}
	return paths
}

// jsonIn returns the category whose folder directly holds the JSON file name, and the id that its name would give.
func jsonIn(name string) (category events.Category, id string, ok bool) {
	folder, file := path.Split(name)
	for _, category := range events.Categories() {
		if folder == category.Folder()+"/" && strings.EqualFold(path.Ext(file), ".json") && !strings.HasPrefix(file, ".") {
			return category, strings.TrimSuffix(file, ".json"), true
		}
	}
	return "", "", false
}

func isSetAside(name string) bool {
	view, _ := memdir.SetAsideFrom(name)
	_, _, ok := jsonIn(view)
	return ok
}

func (s store) read(name string) ([]byte, error) { return durable.ReadFile(s.dir.Root, name, maxFile) }

// isOurs reports whether a file is a view or an index, or is missing and has the name of one.
func (s store) isOurs(name string) bool {
	_, id, isJSON := jsonIn(name)
	isView := isJSON && events.IsSlug(id)
	if !isView && !memdir.IsIndexName(name) {
		return false
	}
	file, err := s.read(name)
	switch {
	case err != nil:
		return errors.Is(err, fs.ErrNotExist)
	case isView:
		return memdir.MeantAsRecord(file)
	}
	return memdir.IsIndex(file)
}

// private returns those of some files that are daybook's, and no view of a shared category.
func (s store) private(names []string, shared []events.Category) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		category, _, _ := jsonIn(name)
		return slices.Contains(shared, category) || !isSetAside(name) && !s.isOurs(name)
	})
}

// theirs returns people's own files that a rule for the index, or for the views of some categories, would hide.
// An index that they have added to is not among them, since it lists private titles.
func (s store) theirs(categories []events.Category) (names []string) {
	for _, folder := range append([]string{"."}, folders(categories)...) {
		entries, _ := fs.ReadDir(s.dir.FS(), folder) // A category may have no folder yet.
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if _, id, _ := jsonIn(name); !events.IsSlug(id) && !memdir.IsIndexName(name) || s.isOurs(name) {
				continue
			}
			if file, err := s.read(name); err == nil && !memdir.HasIndexMark(file) {
				names = append(names, name)
			}
		}
	}
	return names
}

// isCommittable reports whether one of the setUpFiles exists, and is not a private store's .gitignore.
func (s store) isCommittable(name string) bool {
	_, err := os.Lstat(filepath.Join(s.dir.Name(), name))
	return err == nil && (name != memdir.IgnoreFile || memdir.IgnoreKeeper(s.dir.Root) != memdir.Daybook)
}

// list returns the names that a git command prints for the memory folder.
func (s store) list(ctx context.Context, args ...string) ([]string, error) {
	paths, err := s.project.GitList(ctx, append(args, "--", project.MemoryDir)...)
	for i := range paths {
		paths[i] = strings.TrimPrefix(paths[i], project.MemoryDir+"/")
	}
	slices.Sort(paths)
	return slices.Compact(paths), err // Git lists a file once for each side of a conflict.
}

// untrack takes files out of git's index, and returns their paths. The files themselves stay.
func (s store) untrack(ctx context.Context, names []string) (paths []string, err error) {
	if paths = fromTop(names); len(paths) > 0 {
		_, err = s.project.Git(ctx, strings.Join(paths, "\x00")+"\x00", "update-index", "--force-remove", "-z", "--stdin")
	}
	return paths, err
}

// hiddenBy returns an ignore rule that hides one of the setUpFiles or a new shared memory, with its place, or "".
func (s store) hiddenBy(ctx context.Context, shared []events.Category) (string, error) {
	probes := slices.Clone(setUpFiles)
	for _, folder := range folders(shared) {
		probes = append(probes, folder+"/new-memory.json")
	}
	out, err := s.project.Git(ctx, strings.Join(fromTop(probes), "\x00")+"\x00", "check-ignore", "--no-index", "--verbose", "-z", "--stdin")
	for fields := strings.Split(out, "\x00"); len(fields) >= 4; fields = fields[4:] {
		if file, line, rule := fields[0], fields[1], fields[2]; !strings.HasPrefix(rule, "!") {
			return fmt.Sprintf("%s:%s:%s", file, line, rule), nil
		}
	}
	return "", err
}

// findChanges says in r which of some files and folders have changes to add, and whether there is anything to commit.
func (s store) findChanges(ctx context.Context, r *Result, names []string) error {
	lines, err := s.project.GitList(ctx, "status", "--porcelain", "--no-renames", "--untracked-files=all", "-z", "--", project.MemoryDir)
	for _, line := range lines {
		state, changed := line[:2], line[3:]
		first, _, _ := strings.Cut(strings.TrimPrefix(changed, project.MemoryDir+"/"), "/")
		if unstaged := state[1] != ' '; !unstaged {
			r.Commit = true
		} else if slices.Contains(names, first) {
			r.Add, r.Commit = append(r.Add, project.MemoryDir+"/"+first), true
		}
	}
	slices.Sort(r.Add)
	r.Add = slices.Compact(r.Add)
	return err
}
