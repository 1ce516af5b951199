package automemory

import (
	"cmp"
	"slices"
	"strings"

	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

// generic are the headings that any note could have.
var generic = []string{
	"memory", "auto memory", "project memory", "note", "notes", "overview", "summary", "context", "background", "details", "description",
	"rule", "rules", "why", "problem", "feedback", "user", "project", "reference", "misc", "general", "here", "link", "untitled",
}

// titleOf returns the first of a note's names that tells what it is about. Claude often repeats the file's name
// in their place, and then the description says more, or else a short first line.
func titleOf(stem string, names []string, about, text string) string {
	const longestLine = 120 // in bytes
	for _, name := range names {
		if name = markdown.Words(name); isTelling(name, stem) {
			return name
		}
	}
	if line, _, _ := strings.Cut(about, "\n"); line != "" {
		return markdown.Words(line)
	}
	if line, _, _ := strings.Cut(text, "\n"); len(line) <= longestLine && strings.Contains(line, " ") && !strings.ContainsAny(line[:1], "`|<") {
		return strings.TrimRight(markdown.Words(line), ".:")
	}
	return cmp.Or(strings.TrimSpace(strings.NewReplacer("_", " ", "-", " ").Replace(stem)), stem)
}

func isTelling(name, stem string) bool {
	name = strings.Trim(name, "`:")
	if name == "" || slices.Contains(generic, strings.ToLower(name)) {
		return false
	}
	isIdentifier := name == strings.ToLower(name) && (name == stem || strings.ContainsAny(name, "_-"))
	return strings.Contains(name, " ") || !isIdentifier && !source.HasExt(name, markdown.Extensions...)
}
