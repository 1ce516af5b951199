package importers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/api"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
	"daybook/internal/project/memdir"
	"daybook/tools/importers/internal/claudemem"
	"daybook/tools/importers/internal/rules"
	"daybook/tools/importers/internal/source"
)

// A Source is something that Find has read.
//
// Deprecated: It names internal types. Run "daybook init" instead.
type Source struct {
	Path string // from the top of the worktree, if it is in there

	kind  string
	items []source.Item
}

// Import takes in the source. It can be called again, as after a dry run.
func (s Source) Import(o Options) (api.ImportReport, error) {
	return offer(s.kind, slices.Clone(s.items), o)
}

// Find reads the sources that a project has: decision records and rule files in its worktree, notes in its memory
// folder, the folder autoMemory and claude-mem's database. It leaves out the files that the agent has loaded.
//
// Deprecated: It names internal types. Run "daybook init" instead.
func Find(ctx context.Context, p project.Project, autoMemory string, loaded []string) ([]Source, []api.LeftOut, error) {
	top, err := os.OpenRoot(p.Worktree)
	if err != nil {
		return nil, nil, err
	}
	defer top.Close()
	f := finder{project: p, top: top, loaded: loaded}
	names, err := f.ownFiles(ctx)
	if err != nil {
		return nil, nil, err
	}
	documents := f.findRules(names)
	if err := f.findRecords(ctx, documents); err != nil {
		return nil, nil, err
	}
	f.findElsewhere(ctx, autoMemory)
	return f.sources, f.leftOut, ctx.Err()
}

type finder struct {
	project project.Project
	top     *os.Root // of the worktree
	loaded  []string

	sources []Source
	leftOut []api.LeftOut
}

// foreign names the folders whose files are other people's, or are made or made up.
var foreign = []string{
	"node_modules", "bower_components", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "external", "deps",
	"pods", "site-packages", "venv", ".venv", "dist", "target", "backup", "backups", ".git",
	"testdata", "fixtures", "__fixtures__", "test", "tests", "__tests__", "example", "examples", "template", "templates",
	"skills", "agents", "commands", "issue_template",
}

func isForeign(folder string) bool { return slices.Contains(foreign, strings.ToLower(folder)) }

// ownFiles lists the worktree's files, without those in foreign folders and those that git ignores. A tool's
// usual places count even if git ignores them, since people keep their editor's files out of the repository.
func (f *finder) ownFiles(ctx context.Context) ([]string, error) {
	var names []string
	roots := []string{"."}
	if _, err := f.top.Lstat(".git"); err == nil {
		roots = rules.Places()
		names, err = gitcat.Repo{Dir: f.project.Worktree}.Unignored(ctx)
		if err != nil {
			f.leftOut = append(f.leftOut, api.LeftOut{What: "decision records", Why: "the project's files could not be listed: " + err.Error()})
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		if place, ok := rules.PlaceOf(name); ok { // rules about tests are often in a folder of that name
			name = place.Path
		}
		return slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isForeign)
	})
	for _, root := range roots {
		err := fs.WalkDir(f.top.FS(), root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil: // most projects have few of the places
			case root == "." && entry.IsDir() && isForeign(entry.Name()) && !rules.IsFolder(name):
				return fs.SkipDir
			case root == "." && len(names) > source.MaxItems:
				return errors.New(`the folder has too many files to look through; run this in a project, or name a source with "daybook import"`)
			case !entry.IsDir():
				names = append(names, name)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// findRules reads the files of rules, and returns the other files.
func (f *finder) findRules(names []string) (others []string) {
	confirmed := map[string]bool{}
	for _, name := range names {
		if place, ok := rules.PlaceOf(name); ok && place.Confirms(name) {
			confirmed[place.Path] = true
		}
	}
	for _, name := range names {
		place, _ := rules.PlaceOf(name)
		if !confirmed[place.Path] {
			others = append(others, name)
			continue
		}
		full := filepath.Join(f.project.Worktree, name)
		switch resolved, err := filepath.EvalSymlinks(full); {
		case err != nil, slices.Contains(f.loaded, resolved), resolved != full && f.isRules(resolved):
		case !place.OnRequest():
			place.Base = filepath.Join(f.project.Worktree, place.Base)
			f.add(place.Kind(), place.Path, rules.Read(f.open(name, resolved), place, f.project.Worktree, f.project.Worktree))
		case !strings.Contains(name, "/"):
			f.leaveUntilAsked(name)
		}
	}
	return others
}

// isRules reports whether a file is read under its own name, so that a symlink to it adds nothing.
func (f *finder) isRules(file string) bool {
	name, inside := source.Locate("", file, f.project.Worktree)
	place, ok := rules.PlaceOf(name)
	return inside && ok && !place.OnRequest()
}

// open reads a file of rules. Tools share one through symlinks, so those are followed within the worktree.
func (f *finder) open(name, resolved string) source.File {
	target, inside := source.Locate("", resolved, f.project.Worktree)
	if !inside {
		target = name
	}
	file := source.Open(f.top, target)
	file.Name = name
	return file
}

// findElsewhere reads what other memories hold. One that cannot be read does not stop the others.
func (f *finder) findElsewhere(ctx context.Context, autoMemory string) {
	note := func(kind, path string, items []source.Item, err error) {
		if err == nil {
			f.add(kind, path, items)
		} else if !errors.Is(err, fs.ErrNotExist) {
			f.leftOut = append(f.leftOut, api.LeftOut{What: path, Why: err.Error()})
		}
	}
	own := filepath.Join(f.project.Root, project.MemoryDir)
	if dir, err := memdir.Open(f.project.Root, false); err == nil {
		defer dir.Close()
		items, err := readNotes(ctx, dir.Root, own, f.project)
		note(kindAutoMemory, project.MemoryDir, f.withoutOwnIndex(items), err)
	}
	if resolved, err := filepath.EvalSymlinks(autoMemory); err == nil && resolved != own {
		items, err := readNotesAt(ctx, resolved, f.project)
		note(kindAutoMemory, autoMemory, items, err)
	}
	home, _ := os.UserHomeDir() // finding the project took one
	database := filepath.Join(cmp.Or(os.Getenv("CLAUDE_MEM_DATA_DIR"), filepath.Join(home, ".claude-mem")), claudemem.File)
	if _, err := os.Stat(database); err == nil {
		// Naming the project keeps the database's only one from being taken for this one.
		_, items, err := readDatabase(ctx, database, Options{Project: f.project, From: []string{filepath.Base(f.project.Root)}})
		if err != nil {
			err = fmt.Errorf(`"daybook import" says: %w`, err)
		}
		otherProject := func(item source.Item) bool { return errors.Is(item.Skipped, claudemem.ErrOtherProject) }
		note(kindClaudeMem, database, slices.DeleteFunc(items, otherProject), err)
	}
}

// withoutOwnIndex leaves out the page that a person keeps under the name of daybook's index. It is no note of auto memory.
func (f *finder) withoutOwnIndex(notes []source.Item) []source.Item {
	i := slices.IndexFunc(notes, func(note source.Item) bool { return strings.EqualFold(note.Name, memdir.IndexFile) })
	if i < 0 {
		return notes
	}
	f.leaveUntilAsked(path.Join(project.MemoryDir, notes[i].Name))
	return slices.Delete(notes, i, i+1)
}

func (f *finder) leaveUntilAsked(name string) {
	f.leftOut = append(f.leftOut, api.LeftOut{What: name, Why: `it is only taken when you ask, with "daybook import ` + name + `"`})
}

// add adds items to the source at a path.
func (f *finder) add(kind, path string, items []source.Item) {
	switch last := len(f.sources) - 1; {
	case len(items) == 0:
	case last >= 0 && f.sources[last].Path == path && f.sources[last].kind == kind:
		f.sources[last].items = append(f.sources[last].items, items...)
	default:
		f.sources = append(f.sources, Source{path, kind, items})
	}
}
