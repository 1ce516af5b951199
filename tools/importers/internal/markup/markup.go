// Package markup reads reStructuredText and AsciiDoc as if they were Markdown. It translates what gives
// a document its outline: headings, lists, fields, tables, code, comments and links. Other text stays as it is.
package markup

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/internal/secrets"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

var (
	restExtensions     = []string{".rst", ".rest"}
	asciiDocExtensions = []string{".adoc", ".asciidoc"}

	// Extensions are those of the files that Parse reads.
	Extensions = slices.Concat(markdown.Extensions, []string{".mdx"}, restExtensions, asciiDocExtensions)
)

// Parse reads a file in the language that its extension names.
func Parse(f source.File) (*markdown.Document, error) {
	var translate func(lines []string) []string
	switch {
	case source.HasExt(f.Name, restExtensions...):
		translate = fromREST
	case source.HasExt(f.Name, asciiDocExtensions...):
		translate = fromAdoc
	default:
		return markdown.Parse(f.Data)
	}
	text, err := markdown.Text(f.Data)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(secrets.MaskPrivate(text), "\n") // before a comment takes a tag with it
	return markdown.Parse([]byte(strings.Join(translate(lines), "\n")))
}

// pattern is built on first use, since every command pays for what a package does as it loads.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// A rewrite replaces a pattern within a line.
type rewrite struct {
	from func() *regexp.Regexp
	to   string
}

func rewritten(line string, rewrites []rewrite) string {
	for _, r := range rewrites {
		line = r.from().ReplaceAllString(line, r.to)
	}
	return line
}

func heading(level int, text string) []string {
	return []string{"", strings.Repeat("#", min(level, 6)) + " " + strings.TrimSpace(text), ""}
}

func fenced(code []string) []string {
	return slices.Concat([]string{"", "```"}, code, []string{"```", ""})
}

func table(rows [][]string) []string {
	lines := []string{""}
	for i, cells := range rows {
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(cells))+"|")
		}
	}
	return append(lines, "")
}

// isRule reports whether a line repeats one mark, as the underline of a heading does.
func isRule(line string) bool {
	return len(line) >= 2 && strings.ContainsAny(line[:1], "=-~^\"'`#*+_:./") && strings.Trim(line, line[:1]) == ""
}

// at returns a line, or "" past the last.
func at(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return ""
}
