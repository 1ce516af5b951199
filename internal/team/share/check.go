package share

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
	"daybook/internal/project/memdir"
	"daybook/internal/secrets"
)

// The kinds of Problem.
const (
	kindInvalid  = "invalid"
	kindConflict = "conflict"
	kindSecret   = "secret"
	kindPrivate  = "private"
)

// A Report is the result of Check.
type Report struct {
	OK        bool      `json:"ok"`
	Memories  int       `json:"memories"` // how many records were checked
	Problems  []Problem `json:"problems"`
	LeftAlone []string  `json:"left_alone"` // people's own JSON files among the records
}

// A Problem is one reason why a file should not be committed. It never quotes a secret.
type Problem struct {
	Path string `json:"path"` // from the top of the worktree
	Line int    `json:"line,omitempty"`
	Kind string `json:"kind"`
	What string `json:"problem"`
}

// Check validates daybook's files as git has staged them and as they are in the worktree. It changes nothing.
func Check(ctx context.Context, p project.Project) (Report, error) {
	report := Report{OK: true, Problems: []Problem{}, LeftAlone: []string{}}
	s, err := openFolder(p, false)
	if errors.Is(err, fs.ErrNotExist) {
		return report, nil
	} else if err != nil {
		return report, fmt.Errorf("%s: %w", project.MemoryDir, err)
	}
	defer s.dir.Close()
	names, inGit := s.committable(ctx)
	git := gitcat.Reader{Dir: p.Worktree, MaxSize: maxFile}
	defer git.Close() //nolint:errcheck // where git cannot be read, the worktree is all that there is
	for _, name := range names {
		var staged []byte
		if inGit {
			staged = git.Staged(ctx, project.MemoryDir+"/"+name)
		}
		s.checkFile(&report, name, staged)
	}
	if inGit && s.settings.On() {
		for _, name := range s.private(names, s.settings.Categories) {
			report.add(name, Problem{Kind: kindPrivate, What: `it should stay out of git; "daybook share" sees to that`})
		}
	}
	s.checkSettings(&report)
	slices.SortStableFunc(report.Problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	report.OK = len(report.Problems) == 0
	return report, ctx.Err()
}

func (r *Report) add(name string, p Problem) {
	if p.Path == "" {
		p.Path = name
	}
	p.Path, p.What = secrets.Text(project.MemoryDir+"/"+p.Path), secrets.Text(p.What)
	r.Problems = append(r.Problems, p)
}

// committable returns the files that git tracks or would add. Without git, and in a private store, it returns all.
func (s store) committable(ctx context.Context) (names []string, inGit bool) {
	names, err := s.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err == nil && (s.settings.On() || slices.ContainsFunc(names, s.isOurs)) {
		return names, true
	}
	top, _ := fs.Glob(s.dir.FS(), "*") // The patterns are valid.
	below, _ := fs.Glob(s.dir.FS(), "*/*.json")
	return append(top, below...), false
}

// checkFile reports the problems of a file or, if it has none, those of what git has staged for it.
func (s store) checkFile(report *Report, name string, staged []byte) {
	_, _, isJSON := jsonIn(name)
	if slices.Contains(memdir.Folders, name) {
		if info, err := s.dir.Lstat(name); err == nil && !info.IsDir() {
			report.add(name, Problem{Kind: kindInvalid, What: "it should be a folder, not a symlink or a file"})
		}
	}
	if !isJSON && !isSetAside(name) && !memdir.IsIndexName(name) && !slices.Contains(setUpFiles, name) {
		return
	}
	file, err := s.read(name)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && staged == nil:
		return
	case missing:
		file = staged
	case err != nil:
		report.add(name, Problem{Kind: kindInvalid, What: err.Error()})
		return
	}
	problems, theirs := examine(name, file)
	if len(problems) == 0 && staged != nil && !bytes.Equal(staged, file) {
		problems, _ = examine(name, staged)
		for i := range problems {
			problems[i].What += `; that is in the version which git has staged, so run "git add"`
		}
	}
	for _, p := range problems {
		report.add(name, p)
	}
	if isJSON && theirs && len(problems) == 0 {
		report.LeftAlone = append(report.LeftAlone, project.MemoryDir+"/"+name)
	} else if isJSON {
		report.Memories++
	}
}

// examine returns the problems in a file's content, or reports that it is a person's own.
func examine(name string, file []byte) (problems []Problem, theirs bool) {
	text, _ := jsondoc.Text(file) // Parsing reports a record that is not text.
	category, id, isJSON := jsonIn(name)
	switch {
	case memdir.IsIndexName(name) && !memdir.IsIndex(file) && !memdir.HasIndexMark(file):
		return nil, true
	case !isJSON:
		return slices.Concat(findMarker(text), findSecret(new(secrets.String(text)))), false
	}
	record, err := events.ParseView(file, category, id)
	if err == nil {
		return checkRecord(name, record), false
	}
	if json.Valid(text) && !memdir.MeantAsRecord(text) {
		return nil, true
	}
	if problems = findMarker(text); len(problems) == 0 {
		problems = invalid(err)
	}
	return append(problems, findSecret(new(secrets.String(text)))...), false
}

func checkRecord(name string, r *events.Record) []Problem {
	problems := invalid(r.CheckTimes())
	if !events.IsSlug(r.ID) {
		problems = append(problems, Problem{Kind: kindInvalid, What: "the name should be a-z, 0-9 and hyphens, then .json"})
	}
	alias := secrets.ID(r.ID, r.Title)
	problems = append(problems, findSecret(r)...)
	if id := strings.TrimSuffix(path.Base(name), ".json"); alias != id { // The file's name was made from the secret.
		for i := range problems {
			problems[i].Path = path.Dir(name) + "/" + alias + ".json"
		}
	}
	return problems
}

func invalid(err error) []Problem {
	if err == nil {
		return nil
	}
	return []Problem{{Kind: kindInvalid, What: plain.Clip(secrets.Text(strings.ReplaceAll(err.Error(), "\n", "; ")), 500)}}
}

func findMarker(text []byte) []Problem {
	for i, line := range strings.Split(string(text), "\n") {
		if memdir.IsConflictMarker(strings.TrimSpace(line)) {
			return []Problem{{Line: i + 1, Kind: kindConflict, What: "it holds a merge conflict marker; resolve the conflict"}}
		}
	}
	return nil
}

// findSecret redacts v.
func findSecret(v secrets.Value) []Problem {
	rules := secrets.Redact(v)
	if len(rules) == 0 {
		return nil
	}
	return []Problem{{Kind: kindSecret, What: fmt.Sprintf("it holds a secret (%s); remove it and rotate it", strings.Join(rules, ", "))}}
}

func (s store) checkSettings(report *Report) {
	for _, warning := range s.config.LoadProject().Warnings {
		report.add(config.ProjectFile, Problem{Kind: kindInvalid, What: strings.TrimPrefix(warning, config.ProjectFile+": ")})
	}
	if s.settings.On() && !s.rulesMatchSettings() {
		report.add(memdir.IgnoreFile, Problem{Kind: kindInvalid, What: "it does not match " + categoriesKey + `; run "daybook share"`})
	}
}
