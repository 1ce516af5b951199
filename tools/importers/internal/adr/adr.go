// Package adr reads architecture decision records in Nygard's layout and in MADR's, as decisions.
// Text under a heading that it does not know goes into the context.
package adr

import (
	"cmp"
	stdcontext "context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/events"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

var (
	// ErrNoDecision is why a file such as a README is skipped.
	ErrNoDecision = errors.New(`it is not a decision record, which has a "Decision" or "Decision Outcome" section`)
	errTemplate   = errors.New("it is a template")
	errExport     = errors.New("it is an export for people; only one in JSON Lines can be imported")
)

// patterns are built on first use, since every command pays for what a package does as it loads.
var patterns = sync.OnceValue(func() (p struct{ template, number, field, chosen *regexp.Regexp }) {
	p.template = regexp.MustCompile(`(?i)^([0xn]+[-_])?(m?adr[-_])?template([-_](bare|minimal|short|full))*$`)
	p.number = regexp.MustCompile(`(?i)^(\[?adr[-_ ]?#?\d+\]?\s*[-–—.:)]?|\d+\s*[-–—.:)]|0\d+)\s+`)
	p.field = regexp.MustCompile(`(?i)^[|*_\s]*(status|date|tags)[*_\s]*[:|][*_\s]*(.*?)[|*_\s]*$`)
	p.chosen = regexp.MustCompile(`(?is)^[*_]*chosen option[*_]*:[*_]*\s*(.+?)(?:,?\s+because\s+(.+))?$`)
	return p
})

// Extensions are those of the files that can hold records.
var Extensions = markdown.Extensions

// Is reports whether a file looks like a decision record, or a log of them.
func Is(f source.File) bool { return Read(f, "", "").Skipped == nil }

// ReadAll returns the decisions in the files of the folder dir, and a skipped item for each file that has none.
func ReadAll(ctx stdcontext.Context, files []source.File, dir, worktree string) ([]source.Item, error) {
	return source.Map(ctx, files, func(f source.File) source.Item { return Read(f, dir, worktree) })
}

// Read returns the decision in a file of the folder dir. A file may hold several, so call ReadAll.
func Read(f source.File, dir, worktree string) source.Item {
	if patterns().template.MatchString(f.Stem()) {
		return source.Skip(f.Name, errTemplate)
	}
	doc, err := markdown.Parse(f.Data)
	if err = cmp.Or(f.Err, err); err != nil {
		return source.Skip(f.Name, err)
	}
	r := classify(doc)
	if r.title == markdown.ExportTitle {
		return source.Skip(f.Name, errExport)
	}
	// Such a file is only a record where each has a folder of its own.
	frontPage := slices.Contains([]string{"readme", "index"}, strings.ToLower(f.Stem()))
	if len(r.parts[decision]) == 0 || frontPage && r.fields["status"] == "" {
		return source.Skip(f.Name, ErrNoDecision)
	}

	d := &events.Decision{Decision: markdown.Join(r.parts[decision])}
	r.fillArguments(d)
	path, inside := source.Locate(dir, f.Name, worktree)
	title := patterns().number.ReplaceAllString(markdown.Words(r.title), "")
	item := source.New(f.Name, path, events.CategoryDecision, cmp.Or(title, f.Stem()), d)
	if !frontPage {
		item.Record.ID = strings.NewReplacer(".", " ", `\`, " ").Replace(f.Stem())
	}
	item.Record.Tags = append([]string{"adr"}, strings.FieldsFunc(r.fields["tags"], func(r rune) bool { return r == ',' })...)
	if inside {
		item.Record.RelatedFiles = []string{path}
	}
	item.Date(r.fields["date"])

	written := r.fields["status"]
	var known bool
	d.Status, known = statusOf(written)
	if !known {
		item.Warnings = append(item.Warnings, "its status is not one that daybook knows, so it counts as proposed")
	}
	if written != "" && !strings.EqualFold(strings.Trim(written, "*_. "), d.Status) {
		r.parts[context] = slices.Insert(r.parts[context], 0, markdown.Block{Text: "Status: " + written})
	}
	d.Context = cmp.Or(markdown.Join(r.parts[context]), events.Unstated)
	return item
}

// fillArguments fills in what speaks for the decision, what follows from it, and what was turned down.
func (r *record) fillArguments(d *events.Decision) {
	var chosen string
	for _, b := range r.parts[decision] {
		if m := patterns().chosen.FindStringSubmatch(b.Text); m != nil && chosen == "" {
			if chosen = m[1]; m[2] != "" {
				d.Rationale = []string{m[2]}
			}
		}
	}
	d.Rationale = source.Stated(append(d.Rationale, markdown.Texts(r.parts[rationale])...))
	d.Consequences = markdown.Texts(r.parts[consequences])

	winner := closest(chosen, r.options)
	for i, o := range r.options {
		if i == winner || winner < 0 && !o.rejected { // the chosen option must not be recalled as turned down
			if len(o.arguments) > 0 || !strings.Contains(chosen, o.name) || winner < 0 {
				r.parts[context] = append(append(r.parts[context], markdown.Block{Text: "Option: " + o.name}), o.arguments...)
			}
			continue
		}
		d.Alternatives = append(d.Alternatives, events.Alternative{
			Option: o.name, RejectedReason: cmp.Or(markdown.Join(o.arguments), events.Unstated),
		})
	}
}
