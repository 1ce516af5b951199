package importers

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/tools/importers/internal/adr"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

// signs are built on first use, since every command pays for what a package does as it loads.
var signs = sync.OnceValue(func() (s struct{ word, number, title, context, decision *regexp.Regexp }) {
	s.word = regexp.MustCompile(`(?i)(^|[^a-z])m?adrs?([^a-z]|$)|d[eé]cis[iõ]|entscheidung|決定|决策`)
	s.number = regexp.MustCompile(`^0\d{3,}[-_. ]`)
	s.title = regexp.MustCompile(`(?im)^[#=]+ +\W*(adr\W*\d|(architect\w* )?decision record\b)`)
	s.context = regexp.MustCompile(`(?im)^([#=]+ +)?context( and problem statement)?$`)
	s.decision = regexp.MustCompile(`(?im)^([#=]+ +)?decision( outcome)?$`)
	return s
})

// meantAsRecord reports whether a file's path, number, title or layout says that it is a decision record. Many
// plans and reports have a section of decisions too, and nobody has pointed at them.
func meantAsRecord(f source.File) bool {
	text, _ := markdown.Text(f.Data) // it has been read as a record
	s := signs()
	return s.word.MatchString(f.Name) || s.number.MatchString(path.Base(f.Name)) || s.title.MatchString(text) ||
		s.context.MatchString(text) && s.decision.MatchString(text)
}

// findRecords reads the files that are decision records, as one source for each folder.
func (f *finder) findRecords(ctx context.Context, names []string) error {
	names = slices.DeleteFunc(names, func(name string) bool {
		return !source.HasExt(name, adr.Extensions...) || strings.HasPrefix(name, project.MemoryDir+"/")
	})
	files, err := source.Map(ctx, names, func(name string) source.File {
		if file := source.Open(f.top, name); file.Err == nil && adr.Is(file) {
			return file
		}
		return source.File{}
	})
	if err != nil {
		return err
	}
	folders, others := map[string][]source.File{}, []string{}
	for _, file := range files {
		switch folder := path.Dir(file.Name); {
		case file.Name == "":
		case meantAsRecord(file):
			folders[folder] = append(folders[folder], file)
		default:
			others = append(others, file.Name)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		records := folders[folder]
		items, err := adr.ReadAll(ctx, records, f.project.Worktree, f.project.Worktree)
		if err != nil {
			return err
		}
		if len(records) == 1 {
			folder = records[0].Name
		}
		f.add(kindADR, folder, items)
	}
	if len(others) > 0 {
		f.leftOut = append(f.leftOut, api.LeftOut{
			What: plain.Count(len(others), "other document", "other documents") + " with decisions",
			Why:  fmt.Sprintf(`not named or laid out as decision records; "daybook import %s" takes one`, plain.ShellWord(others[0])),
		})
	}
	return nil
}
