package ledger

import (
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/project/memdir"
	"daybook/projections/views"
)

// sharing is what the ledger knows of the files that people keep in the memory folder themselves.
// Ledger.writing guards it.
type sharing struct {
	index    string   // the name that the index was last found or written under
	indexSum uint32   // of the index as it was last written
	news     []string // what no command has shown yet

	// theirs maps the place of each file that is named like a view, and is none, to the reason.
	// Occupied reads it without Ledger.writing.
	theirs sync.Map
}

// Occupied reports whether a person's own file is known to have the name that a new memory's view would get.
func (l *Ledger) Occupied(category events.Category, slug string) bool {
	_, ok := l.sharing.theirs.Load(views.Place{Category: category, Slug: slug})
	return ok
}

// wouldDisplace reports whether e makes a memory whose view's name is Occupied.
func (l *Ledger) wouldDisplace(e events.Event) bool {
	return e.Type == events.MemoryCreated && l.Occupied(e.Body.Record.Category, e.Body.Record.ID)
}

// leftAlone returns people's own files that are named like views, in order.
func (l *Ledger) leftAlone() []views.Problem {
	found := []views.Problem{}
	for place, why := range l.sharing.theirs.Range {
		found = append(found, views.Problem{Path: place.(views.Place).String(), What: why.(string)})
	}
	slices.SortFunc(found, byPath)
	return found
}

func byPath(a, b views.Problem) int { return strings.Compare(a.Path, b.Path) }

// announce tells the user something at the next prompt, and through News.
func (l *Ledger) announce(text string) {
	l.notices.Post(text)
	l.sharing.news = append(l.sharing.news, text)
}

// News returns, once, where daybook has lately given way to a person's own file.
func (l *Ledger) News() []string {
	l.writing.Lock()
	defer l.writing.Unlock()
	news := l.sharing.news
	l.sharing.news = nil
	return news
}

// makeRoom follows a scan of all files. It has the index moved if need be, and shows people's own files to git.
func (l *Ledger) makeRoom() {
	dir, err := memdir.Open(l.project.Root, false)
	if err != nil {
		return // There is no folder, or the scan has reported it.
	}
	defer dir.Close()
	index, err := dir.FindIndex()
	if err == nil {
		l.views.indexDue = l.views.indexDue || index.Misplaced() && l.hasViews()
		if rules := dir.SharedRules(); rules != nil {
			l.restorePrivate(rules, index)
		}
		err = l.updateIgnore(dir, index)
	}
	if err != nil {
		l.raiseFileFault(views.Problem{Path: memdir.IgnoreFile, What: "could not be brought up to date: " + err.Error()})
	}
}

// A Folder is what the memory folder holds besides the views.
type Folder struct {
	Index     string          // the name of the index
	SetAside  []views.Problem // the files that were moved out of a view's way, and are still there
	LeftAlone []views.Problem // people's own files that are named like views
	Reverted  []views.Problem // the files that went back to before an adopted edit, while their memories did not
}

// Folder describes the memory folder. LeftAlone and Reverted are as the last scan found them.
func (l *Ledger) Folder() Folder {
	l.writing.Lock()
	defer l.writing.Unlock()
	found := Folder{Index: memdir.IndexFile, SetAside: []views.Problem{}, LeftAlone: l.leftAlone()}
	found.Reverted = slices.SortedFunc(maps.Values(l.reverted), byPath)
	dir, err := memdir.Open(l.project.Root, false)
	if err != nil {
		return found
	}
	defer dir.Close()
	if index, err := dir.FindIndex(); err == nil {
		found.Index = index.Name
	}
	for _, name := range dir.KeptIndexes() {
		found.SetAside = append(found.SetAside, views.Problem{Path: name, What: "a copy of the index, in which an entry was edited"})
	}
	for _, category := range events.Categories() {
		found.SetAside = append(found.SetAside, setAside(dir, category)...)
	}
	return found
}

func setAside(dir memdir.Dir, category events.Category) (found []views.Problem) {
	folder, err := durable.Descend(dir.Root, category.Folder(), false)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := fs.Glob(folder.FS(), "*.json.*")
	for _, name := range names {
		view, label := memdir.SetAsideFrom(name)
		if view == "" {
			continue
		}
		why := "set aside, since it was not what daybook had written"
		if label == memdir.Invalid {
			why = "set aside, since it was not a valid memory"
			file, readErr := durable.ReadFile(folder, name, 2*events.MaxRecordBytes)
			if _, err := events.ParseView(file, category, ""); readErr == nil && err != nil {
				why += ": " + oneLine(err)
			}
		}
		found = append(found, views.Problem{Path: category.Folder() + "/" + name, What: why})
	}
	return found
}

// ownCopies returns the paths of people's own files that may still show the memories at the given places: their copies
// of a view, such as <id>.json.bak, and an index that they have edited.
func (l *Ledger) ownCopies(places []views.Place) (paths []string) {
	dir, err := memdir.Open(l.project.Root, false)
	if err != nil {
		return nil
	}
	defer dir.Close()
	erased := map[string]bool{}
	for _, p := range places {
		erased[p.String()] = true
	}
	beside, _ := fs.Glob(dir.FS(), "*/*.json*")
	for _, name := range beside {
		if stem, _, _ := strings.Cut(name, ".json"); erased[stem+".json"] {
			paths = append(paths, filepath.Join(dir.Name(), name))
		}
	}
	index, _ := dir.FindIndex()
	for _, name := range slices.Concat(index.Theirs, dir.KeptIndexes()) {
		text, _ := durable.ReadFile(dir.Root, name, 1<<28)
		if slices.ContainsFunc(places, func(p views.Place) bool { return bytes.Contains(text, []byte(p.String())) }) {
			paths = append(paths, filepath.Join(dir.Name(), name))
		}
	}
	return paths
}
