// Package automemory reads the memory that is built into Claude Code: a folder with one Markdown file
// for each fact, and an index of them.
package automemory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/events"
	"daybook/internal/secrets"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

const (
	// Folder holds a project's files, within Claude Code's folder for it.
	Folder = "memory"
	// Index is the file that lists the others.
	Index = "MEMORY.md"
)

// Is reports whether the files of the folder dir are auto memory. Older ones have no front matter, and
// pages of documentation may have a type too.
func Is(files []source.File, dir string) bool {
	return filepath.Base(dir) == Folder || slices.ContainsFunc(files, isIndex) || slices.ContainsFunc(files, func(f source.File) bool {
		if strings.Contains(f.Name, "/") {
			return false
		}
		doc, err := markdown.Parse(f.Data)
		return err == nil && doc.Front["name"] != "" && slices.Contains([]string{"user", "feedback", "project", "reference"}, typeOf(doc))
	})
}

func isIndex(f source.File) bool { return strings.EqualFold(f.Name, Index) }

func typeOf(doc *markdown.Document) string {
	return strings.ToLower(cmp.Or(doc.Front["metadata.type"], doc.Front["type"]))
}

// A folder is the auto memory being read.
type folder struct {
	dir, worktree string
	entries       map[string]entry // by file
}

// An entry is what the index says of a file.
type entry struct{ title, remark string }

// Read returns the facts in the files of the folder dir.
func Read(ctx context.Context, files []source.File, dir, worktree string) ([]source.Item, error) {
	m := folder{dir, worktree, map[string]entry{}}
	var inIndex []source.Item
	if i := slices.IndexFunc(files, isIndex); i >= 0 {
		index := files[i]
		files = slices.Concat(files[:i], files[i+1:])
		inIndex = m.readIndex(index, files)
	}
	items, err := source.Map(ctx, files, m.readFact)
	return append(items, inIndex...), err
}

// readIndex notes the entries, and returns what is written in the index itself, a section at a time.
func (m folder) readIndex(index source.File, files []source.File) (items []source.Item) {
	doc, err := markdown.Parse(index.Data)
	if err = cmp.Or(index.Err, err); err != nil {
		return []source.Item{source.Skip(index.Name, err)}
	}
	present, headings := map[string]bool{}, map[string]int{}
	for _, f := range files {
		present[f.Name] = true
	}
	for _, s := range doc.Sections {
		var notes []markdown.Block
		for _, b := range s.Blocks {
			title, target, remark, ok := b.Link()
			if to, err := url.Parse(target); !ok || err != nil || to.IsAbs() || !source.HasExt(to.Path, markdown.Extensions...) {
				notes = append(notes, b)
			} else if name := path.Clean(to.Path); present[name] {
				m.entries[name] = entry{title, both(m.entries[name].remark, remark)}
			} else {
				items = append(items, source.Skip(name, errors.New(Index+" lists it, but it is not among the files")))
			}
		}
		if len(notes) == 0 || isPlaceholder(notes) {
			continue
		}
		title := cmp.Or(markdown.Words(s.Heading), "Notes")
		name := index.Name + "#" + secrets.Text(title) // the report prints it
		headings[name]++
		if headings[name] > 1 {
			name += fmt.Sprintf(" (%d)", headings[name])
		}
		items = append(items, m.item(name, titleOf(title, []string{title}, "", notes[0].Text), "", "", notes))
	}
	return items
}

func (m folder) readFact(f source.File) source.Item {
	doc, err := markdown.Parse(f.Data)
	if err = cmp.Or(f.Err, err); err != nil {
		return source.Skip(f.Name, err)
	}
	var heading string
	var body []markdown.Block
	for i, s := range doc.Sections {
		if i == 1 && len(body) == 0 {
			heading, s.Heading = s.Heading, ""
		}
		body = append(body, s.Titled()...)
	}
	about := both(doc.Front["description"], m.entries[f.Name].remark)
	if len(body) == 0 && cmp.Or(about, heading) == "" || about == "" && isPlaceholder(body) {
		return source.Skip(f.Name, errors.New("it has no text"))
	} else if len(body) == 0 {
		body = []markdown.Block{{Text: cmp.Or(about, heading)}}
	}
	names := []string{m.entries[f.Name].title, doc.Front["title"], heading, doc.Front["name"]}
	item := m.item(f.Name, titleOf(f.Stem(), names, about, body[0].Text), typeOf(doc), about, body)
	item.Date(cmp.Or(doc.Front["metadata.modified"], doc.Front["modified"]))
	return item
}

// placeholder is built on first use, since every command pays for what a package does as it loads.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\s()*_.:-]*((currently |still )?empty|none|nothing( here| saved)?|no (memories|notes|entries)( saved| recorded)?|` +
		`tbd|todo|n/a)( yet| for now| so far)?[\s()*_.!-]*$`)
})

// isPlaceholder reports whether a text only says that there is none.
func isPlaceholder(body []markdown.Block) bool { return placeholder().MatchString(markdown.Join(body)) }

// both returns a text, and another on the next line unless the first already says that.
func both(text, other string) string {
	if strings.Contains(strings.ToLower(text), strings.ToLower(other)) {
		return text
	}
	return strings.TrimSpace(text + "\n" + other)
}

// item chooses the category by the type of the fact.
func (m folder) item(name, title, kind, about string, body []markdown.Block) source.Item {
	var category events.Category
	var content events.Content
	about = cmp.Or(about, events.Unstated)
	switch text, why := splitWhy(body); kind {
	case "user", "feedback":
		category, content = events.CategoryPreference, &events.Preference{Topic: about, Value: text, Reason: why, Strength: "default"}
	case "reference":
		category, content = events.CategoryRunbook, &events.Runbook{Trigger: about, Steps: markdown.Texts(body), Verification: events.Unstated}
	default:
		category, content = events.CategoryDecision, &events.Decision{Status: "accepted", Context: about, Decision: text, Rationale: []string{why}}
	}
	origin, _ := source.Locate(m.dir, name, m.worktree)
	item := source.New(name, origin, category, title, content)
	item.Record.Tags = []string{"auto-memory", kind}
	return item
}

// splitWhy takes out the reason, which Claude Code writes on a line that begins with "**Why:**".
func splitWhy(body []markdown.Block) (text, why string) {
	text = markdown.Join(body)
	before, rest, found := strings.Cut(text, "\n**Why:**")
	if !found {
		return text, events.Unstated
	}
	why, after, more := strings.Cut(rest, "\n**")
	if text = strings.TrimSpace(before); more {
		text += "\n\n**" + after
	}
	return text, cmp.Or(strings.TrimSpace(why), events.Unstated)
}
