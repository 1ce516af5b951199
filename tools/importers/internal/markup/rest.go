package markup

import (
	"slices"
	"strings"
)

var (
	directive  = pattern(`^\.\. +([\w-]+):: *(.*)`)
	option     = pattern(`^:[\w-]+:(?: |$)`)
	columnRule = pattern(`^=+(?: +=+)+$`)
	gridRule   = pattern(`^\+[-=+]+\+$`)
	columnGap  = pattern(`\s{2,}`)

	restInline = []rewrite{
		{pattern(`^:([^:\x60]+):(?: +|$)`), "$1: "},
		{pattern(`^(\s*)#\. `), "${1}1. "},
		{pattern(`^(\s*)#`), `$1\#`},
		{pattern(`(?::\w+:)?\x60([^\x60<]+?) *<([^\x60>]+)>\x60_{0,2}`), "[$1]($2)"},
		{pattern(`:doc:\x60([^\x60]+)\x60`), "[$1]($1.rst)"},
		{pattern(`:\w+:(\x60[^\x60]+\x60)`), "$1"},
		{pattern(`(\x60[^\x60]+\x60)__?`), "$1"},
		{pattern(`::$`), ":"},
	}
)

func fromREST(lines []string) (out []string) {
	var styles []string // of headings, in the order of their levels
	addHeading := func(style, text string) {
		if !slices.Contains(styles, style) {
			styles = append(styles, style)
		}
		out = append(out, heading(slices.Index(styles, style)+1, rewritten(text, restInline))...)
	}
	for i := 0; i < len(lines); i++ {
		switch line, next := lines[i], at(lines, i+1); {
		case line == ".." || strings.HasPrefix(line, ".. "):
			body := indented(lines[i+1:])
			out = append(out, fromDirective(line, dedented(body))...)
			i += len(body)
		case isRule(line) && next != "" && at(lines, i+2) == line:
			addHeading(line[:2], next)
			i += 2
		case isRule(line) && line != "::", gridRule().MatchString(line):
		case line != "" && line[0] != ' ' && isRule(next) && next != "::" && next != "..":
			addHeading(next[:1], line)
			i++
		case columnRule().MatchString(line):
			var rows [][]string
			for ; at(lines, i+1) != ""; i++ {
				if !columnRule().MatchString(lines[i+1]) {
					rows = append(rows, columnGap().Split(rewritten(lines[i+1], restInline), -1))
				}
			}
			out = append(out, table(rows)...)
		case strings.HasSuffix(line, "::") && next == "" && line[0] != ' ':
			code := indented(lines[i+1:])
			out = append(append(out, rewritten(line, restInline)), fenced(dedented(code))...)
			i += len(code)
		default:
			out = append(out, rewritten(line, restInline))
		}
	}
	return out
}

// fromDirective translates a line that begins with two dots, and its body. Without a name it is a comment or a target.
func fromDirective(line string, body []string) []string {
	m := directive().FindStringSubmatch(line)
	if m == nil {
		return []string{""}
	}
	for len(body) > 0 && option().MatchString(body[0]) {
		body = body[1:]
	}
	switch name, argument := strings.ToLower(m[1]), m[2]; name {
	case "code", "code-block", "sourcecode":
		return fenced(body)
	case "contents", "toctree", "image", "figure", "include", "meta":
		return []string{""}
	case "list-table":
		var rows [][]string
		for _, line := range body {
			line = strings.TrimSpace(rewritten(line, restInline))
			if cell, ok := strings.CutPrefix(line, "* -"); ok {
				rows = append(rows, []string{strings.TrimSpace(cell)})
			} else if cell, ok := strings.CutPrefix(line, "-"); ok && len(rows) > 0 {
				rows[len(rows)-1] = append(rows[len(rows)-1], strings.TrimSpace(cell))
			} else if line != "" && len(rows) > 0 {
				row := rows[len(rows)-1]
				row[len(row)-1] += " " + line
			}
		}
		return table(rows)
	default: // such as a note or a warning
		out := []string{"", strings.ToUpper(name[:1]) + name[1:] + ": " + rewritten(argument, restInline)}
		for _, line := range body {
			out = append(out, rewritten(line, restInline))
		}
		return append(out, "")
	}
}

// indented returns the indented lines that lines begin with.
func indented(lines []string) []string {
	end := slices.IndexFunc(lines, func(line string) bool { return line != "" && line[0] != ' ' && line[0] != '\t' })
	if end < 0 {
		return lines
	}
	return lines[:end]
}

// dedented returns lines without the first one's indent, and without empty lines around them.
func dedented(lines []string) []string {
	text := strings.Trim(strings.Join(lines, "\n"), "\n")
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	return strings.Split(strings.ReplaceAll(text[len(indent):], "\n"+indent, "\n"), "\n")
}
