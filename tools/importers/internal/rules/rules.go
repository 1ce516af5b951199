// Package rules reads the files in which people instruct coding agents: those of Cursor, Cline, Copilot and
// Windsurf, a Cline memory bank, CLAUDE.md and AGENTS.md. Each rule or section becomes one memory.
package rules

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/related"
	"daybook/internal/project/digest"
	"daybook/internal/secrets"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

// Read returns the rules in a file of the folder dir. The Base of its place must be absolute.
func Read(f source.File, place Place, dir, worktree string) (items []source.Item) {
	doc, err := parse(f.Data)
	if err = cmp.Or(f.Err, err); err != nil {
		return []source.Item{source.Skip(f.Name, err)}
	}
	parts := slices.DeleteFunc(split(doc), part.empty)
	if len(parts) == 0 {
		return []source.Item{source.Skip(f.Name, errors.New("it has no rule"))}
	}
	origin, _ := source.Locate(dir, f.Name, worktree)
	files, always := scope(doc.Front, place, worktree)
	about, seen := doc.Front["description"], map[string]int{}
	for _, p := range parts {
		text := markdown.Join(p.blocks)
		title, anchor := p.names(text)
		if p.heading == "" && len(parts) == 1 { // the file is the rule
			title, anchor = cmp.Or(about, title), ""
		}
		seen[anchor]++
		if seen[anchor] > 1 {
			anchor += fmt.Sprintf(" (%d)", seen[anchor])
		}
		category, content := place.content(title, text, about, always)
		item := source.New(f.Name+anchor, origin+anchor, category, title, content)
		item.Record.Tags, item.Record.RelatedFiles = []string{place.tool}, files
		items = append(items, item)
	}
	return items
}

// parse reads a file. A model that writes one often leaves the fence of its answer around it. What daybook
// has exported into it is in the memory already.
func parse(file []byte) (*markdown.Document, error) {
	text, err := markdown.Text(file)
	if err != nil {
		return nil, err
	}
	return markdown.Parse([]byte(patterns().fenced.ReplaceAllString(digest.Outside(text), "$1")))
}

// names returns a part's title, and what tells it from the others of its file. That is stored and printed, so
// it holds no secret. A rule without a heading is known by its first line.
func (p part) names(text string) (title, anchor string) {
	title = plainHeading(p.heading)
	anchor = "#" + secrets.Text(title)
	if title == "" {
		first, _, _ := strings.Cut(markdown.Words(text), "\n")
		title = cmp.Or(plainHeading(first), first)
		sum := sha256.Sum256([]byte(secrets.Text(title)))
		anchor = fmt.Sprintf("#%x", sum[:4])
	}
	if parent := plainHeading(p.parent); parent != "" {
		title = parent + ": " + title
	}
	return title, anchor
}

// content makes a rule a preference. A memory bank holds no rules, but describes the project.
func (p Place) content(title, text, about string, always bool) (events.Category, events.Content) {
	switch {
	case p.tool != bank:
		rule := &events.Preference{Topic: cmp.Or(about, events.Unstated), Value: text, Reason: events.Unstated, Strength: "soft"}
		if always {
			rule.Strength = "default"
		}
		return events.CategoryPreference, rule
	case patterns().backlog.MatchString(title):
		return events.CategoryTechDebt, &events.TechDebt{Status: "open", Priority: "medium", Description: text, ReasonDeferred: events.Unstated}
	}
	return events.CategoryDecision, &events.Decision{Status: "accepted", Context: events.Unstated, Decision: text, Rationale: source.Stated(nil)}
}

// scope returns the files that a file's rules are about, and whether they hold for all work in the project.
func scope(front map[string]string, place Place, worktree string) (files []string, always bool) {
	folder, inside := source.Locate(place.Base, "", worktree)
	if !inside {
		folder = "."
	}
	globs := splitGlobs(cmp.Or(front["globs"], front["applyto"], front["paths"]))
	everything := func(glob string) bool { return strings.Trim(glob, "*/.") == "" }
	switch flag := strings.ToLower(cmp.Or(front["alwaysapply"], front["trigger"])); {
	case flag == "true", flag == "always_on", slices.ContainsFunc(globs, everything):
		always = true
	case flag == "" && len(globs) == 0:
		always = !place.optional
	}
	for _, glob := range slices.DeleteFunc(globs, everything) {
		if folder != "." && !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		files = append(files, related.Clean(path.Join(folder, glob)))
	}
	if folder != "." && len(files) == 0 && place.tool != bank {
		files = []string{folder}
	}
	return files, always && folder == "."
}

// splitGlobs reads a list in any of the spellings that the tools accept. It leaves out the globs that exclude files.
func splitGlobs(list string) (globs []string) {
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	if rest, found := strings.CutPrefix(list, "- "); found { // a list that is not valid YAML
		list = strings.ReplaceAll(rest, " - ", ",")
	}
	for _, glob := range patterns().glob.FindAllString(list, -1) {
		if glob = strings.Trim(glob, `"' `); glob != "" && glob[0] != '!' {
			globs = append(globs, strings.ReplaceAll(glob, ", ", ","))
		}
	}
	return globs
}
