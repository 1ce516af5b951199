// Package adr reads architecture decision records as decisions: in Nygard's layout, MADR's and their relatives,
// one to a file or several. Text under a heading that it does not know goes into the context.
//
// A wrong status inverts a record's meaning, so a status or date that is in doubt comes with a warning.
package adr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/secrets"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/markup"
	"daybook/tools/importers/internal/source"
)

var (
	// ErrNoDecision is why a file such as a README is skipped.
	ErrNoDecision = errors.New(`it is not a decision record, which has a "Decision" or "Decision Outcome" section`)
	errTemplate   = errors.New("it is a template")
	errExport     = errors.New("it is an export for people; only one in JSON Lines can be imported")
)

// Extensions are those of the files that can hold records.
var Extensions = markup.Extensions

var (
	templateName = pattern(`(?i)^[\W_]*(?:(?:[0xn]+|m?adr|odh|decision|record|entry)[-_ .:]+)*(?:template|vorlage|mod[eè]le|plantilla|modelo|テンプレート|模板|format)` +
		`(?:[-_ .](?:adr|bare|minimal|short|full|[a-z]{2}))*\W*$`)
	placeholder = pattern(`(?i)^\W*adr[- ]?(?:x{2,}|n{3,})\b`)
	// preface is what a title begins with besides its number: the kind of document, or a date.
	preface    = pattern(`(?i)^(?:(?:adr|architecture decision record|decision record|decision):|\[?\d{4}-\d\d-\d\d\]?(?: ?[-–—:])?) +`)
	fileNumber = pattern(`^(\d{1,5})(?:[-_. ]|$)`)
)

func isTemplate(name string) bool {
	return templateName().MatchString(name) || placeholder().MatchString(name)
}

// An entry is an item, and what other records know it by.
type entry struct {
	source.Item
	status                   standing
	file, series             string // the series is the log or folder in which the number counts
	number                   int
	successors, predecessors []reference
}

func (e *entry) warn(doubt string) { e.Warnings = append(e.Warnings, doubt) }

// Is reports whether a file looks like a decision record, or a log of them.
func Is(f source.File) bool {
	_, _, err := recordsIn(f)
	return err == nil
}

// ReadAll returns the decisions in the files of the folder dir, and a skipped item for each file that has none.
func ReadAll(ctx context.Context, files []source.File, dir, worktree string) ([]source.Item, error) {
	byFile, err := source.Map(ctx, files, func(f source.File) []*entry { return readFile(f, dir, worktree) })
	if err != nil {
		return nil, err
	}
	entries := slices.Concat(byFile...)
	if len(entries) > source.MaxItems {
		return nil, source.ErrTooMany
	}
	for _, s := range successions(slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Skipped != nil })) {
		s.warnIfAtOdds()
		s.link()
	}
	items := make([]source.Item, len(entries))
	for i, e := range entries {
		items[i] = e.Item
	}
	return items, nil
}

// recordsIn returns at least one record, or why a file has none.
func recordsIn(f source.File) (records []*record, isLog bool, err error) {
	if isTemplate(f.Stem()) {
		return nil, false, errTemplate
	}
	doc, err := markup.Parse(f)
	if err = cmp.Or(f.Err, err); err != nil {
		return nil, false, err
	}
	if len(doc.Sections) > 1 && doc.Sections[1].Heading == markdown.ExportTitle {
		return nil, false, errExport
	}
	for _, sections := range entriesOf(doc.Sections) {
		records = append(records, parseEntry(sections))
	}
	// A front page that lists records is their index, unless it gives the decisions too.
	if len(records) > 0 && (!isFrontPage(f) || has(withLabelsAsHeadings(doc.Sections)[2:], decision)) {
		return records, true, nil
	}
	r := parse(doc.Front, doc.Sections, numberOf("", f.Stem()) > 0)
	if r == nil || isFrontPage(f) && chosenIn(strings.Join(r.fields[status], "\n")) == "" {
		return nil, false, ErrNoDecision
	}
	return []*record{r}, false, nil
}

// isFrontPage reports whether a file is only a record where each has a folder of its own.
func isFrontPage(f source.File) bool {
	return slices.Contains([]string{"readme", "index"}, strings.ToLower(f.Stem()))
}

func readFile(f source.File, dir, worktree string) (entries []*entry) {
	records, isLog, err := recordsIn(f)
	if err != nil {
		return []*entry{{Item: source.Skip(f.Name, err)}}
	}
	origin, inside := source.Locate(dir, f.Name, worktree)
	taken := map[string]int{}
	for _, r := range records {
		e := r.entry(f, path.Join(filepath.ToSlash(dir), f.Name))
		e.Notes.Source = origin
		if inside {
			e.Record.RelatedFiles = []string{origin}
		}
		switch {
		case isLog:
			e.placeInLog(r.title, taken)
		case !isFrontPage(f):
			e.Record.ID = strings.NewReplacer(".", " ", `\`, " ").Replace(f.Stem())
		}
		if e.number > 0 && e.number != numberOf("", f.Stem()) { // else search finds the number in the id
			e.Record.Tags = slices.Insert(e.Record.Tags, 1, fmt.Sprint("adr-", e.number))
		}
		entries = append(entries, e)
	}
	return entries
}

// placeInLog names an entry by its number, or else its heading, so that it stays the same as the log grows.
func (e *entry) placeInLog(heading string, taken map[string]int) {
	e.series, e.number = e.file, numberOf(heading, "")
	key := strings.ReplaceAll(secrets.Text(e.Record.Title), "#", "") // the report prints it
	if e.number > 0 {
		key = strconv.Itoa(e.number)
	}
	taken[key]++
	if taken[key] > 1 {
		key += fmt.Sprintf(" (%d)", taken[key])
	}
	e.Name += "#" + key
	e.Notes.Source += "#" + key
}

// numberOf returns a record's serial number, or 0.
func numberOf(title, stem string) int {
	stem, _ = withoutDates(stem)
	title, _ = withoutDates(markdown.Words(title))
	for _, m := range [][]string{fileNumber().FindStringSubmatch(stem), named().FindStringSubmatch(stem), serial().FindStringSubmatch(title)} {
		if m != nil {
			number, _ := strconv.Atoi(strings.Join(m[1:], ""))
			return number
		}
	}
	return 0
}

// entry makes a decision of the record, which is in the file f at a path.
func (r *record) entry(f source.File, file string) *entry {
	v := r.judge(file)
	d := &events.Decision{Status: v.status.String(), Decision: markdown.Join(r.parts[decision])}
	r.fillArguments(d)
	if v.written != "" && strings.Join(wordsOf(v.written), "") != d.Status {
		r.parts[background] = slices.Insert(r.parts[background], 0, markdown.Block{Text: "Status: " + v.written})
	}
	d.Context = cmp.Or(markdown.Join(r.parts[background]), events.Unstated)

	title := preface().ReplaceAllString(markdown.Words(r.title), "")
	title = strings.Trim(serial().ReplaceAllString(title, ""), "~")
	e := &entry{
		Item:   source.New(f.Name, "", events.CategoryDecision, cmp.Or(title, r.title, f.Stem()), d),
		status: v.status, file: file, series: path.Dir(file), number: numberOf(r.title, f.Stem()),
	}
	e.successors, e.predecessors = r.relationsOf(v)
	e.Record.Tags = append([]string{"adr"}, strings.FieldsFunc(strings.Join(r.fields[tags], ","), func(r rune) bool { return r == ',' })...)
	at, doubt := r.dated(v, file)
	if !at.IsZero() {
		e.Record.CreatedAt = at.UTC().Format(time.RFC3339)
	}
	if doubt != "" {
		e.warn(doubt)
	}
	if v.doubt != "" {
		e.warn(v.doubt + ", so it counts as " + d.Status)
	}
	return e
}
