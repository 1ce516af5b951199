package markup

import (
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	sectionTitle = pattern(`^(={1,6}|#{1,6}) +(.*?)(?: +=+)?$`)
	attribute    = pattern(`^:!?([\w-]+)!?:(?: +(.*))?$`)
	blockStyle   = pattern(`^\[[^\]]*\]\]?$`)
	listItem     = pattern(`^(\*+|\.+) +(.*)`)
	columns      = pattern(`cols="?([^"\]]*)`)
	cellStart    = pattern(`(?:(?:^|\s)[\d.+*<>^]*[adehlms]?)?\|`)

	asciiDocInline = []rewrite{
		{pattern(`\[\.?line-through\][#*]+([^#*]*)[#*]+`), "~~$1~~"},
		{pattern(`\[\.?[a-z][\w .-]*\]#([^#]*)#`), "$1"},
		{pattern(`(?:link|xref):([^\s\[]+)\[\]`), "[$1]($1)"},
		{pattern(`(?:(?:link|xref):([^\s\[]+)|(https?://[^\s\[]+))\[([^\]]+)\]`), "[$3]($1$2)"},
		{pattern(`<<([^,<>]+), *([^<>]+)>>`), "[$2]($1)"},
		{pattern(`<<([^,<>]+)>>`), "[$1]($1)"},
		{pattern(`^([^:]+):{2,4}(?: +|$)`), "$1: "},
		{pattern(`^v\d[\d.]*, `), "Created: "},
		{pattern(`^\.(\pL.*)`), "**$1**\n"},
		{pattern(`(?:^| )\+$`), ""},
	}
)

func fromAdoc(lines []string) (out []string) {
	values := map[string]string{} // of attributes
	var style string              // of the next block
	for i := 0; i < len(lines); i++ {
		line, next := withValues(lines[i], values), at(lines, i+1)
		title, setting, item := sectionTitle().FindStringSubmatch(line), attribute().FindStringSubmatch(line), listItem().FindStringSubmatch(line)
		switch {
		case line == "|===", line == "|====", strings.HasPrefix(line, "```"), len(line) >= 4 && isRule(line) && strings.ContainsAny(line[:1], "-./"):
			body := delimited(lines[i:])
			if line[0] == '|' {
				out = append(out, table(rowsOf(body, style, values))...)
			} else if line[0] != '/' {
				out = append(out, fenced(body)...)
			}
			i, style = i+len(body)+1, ""
		case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "ifdef::"), strings.HasPrefix(line, "endif::"), line == "toc::[]":
		case isRule(line):
			out = append(out, "")
		case blockStyle().MatchString(line) && next != "":
			style = line
		case title != nil:
			out = append(out, heading(len(title[1]), rewritten(title[2], asciiDocInline))...)
		case setting != nil:
			values[setting[1]] = setting[2]
			if name := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(setting[1]), "adr-"), "rev"); slices.Contains(facts, name) {
				out = append(out, name+": "+rewritten(setting[2], asciiDocInline), "")
			}
		case isUnderline(next, line):
			out = append(out, heading(strings.Index("=-~^", next[:1])+1, line)...)
			i++
		case item != nil:
			marker := map[byte]string{'*': "- ", '.': "1. "}[item[1][0]]
			out = append(out, strings.Repeat("   ", len(item[1])-1)+marker+rewritten(item[2], asciiDocInline))
		default:
			out = append(out, rewritten(line, asciiDocInline))
		}
	}
	return out
}

// facts are the attributes that say something of a document. The others say how to render it.
var facts = []string{"status", "state", "date", "tags", "supersedes", "superseded-by"}

var attributeUse = pattern(`\{[\w-]+\}`)

// withValues puts in the values of attributes. It leaves out long ones, which could multiply a file's size.
func withValues(line string, values map[string]string) string {
	const longest = 200
	return attributeUse().ReplaceAllStringFunc(line, func(use string) string {
		if value, ok := values[strings.Trim(use, "{}")]; ok && len(value) <= longest {
			return value
		}
		return use
	})
}

// isUnderline reports whether a rule makes a heading of the line above it, and so starts no block.
func isUnderline(rule, line string) bool {
	extra := len(rule) - utf8.RuneCountInString(line)
	return line != "" && line[0] != '.' && isRule(rule) && strings.ContainsAny(rule[:1], "=-~^") && -1 <= extra && extra <= 1
}

// delimited returns the lines between the first and the one that closes it.
func delimited(lines []string) []string {
	closing, body := lines[0], lines[1:]
	if strings.HasPrefix(closing, "```") {
		closing = "```"
	}
	if end := slices.Index(body, closing); end >= 0 {
		return body[:end]
	}
	return body
}

// rowsOf cuts a table's cells into rows. The style or else the first line says how many columns there are.
func rowsOf(lines []string, style string, values map[string]string) [][]string {
	text := strings.TrimSpace(withValues(strings.Join(lines, "\n"), values))
	cells := cellStart().Split(text, -1)
	if len(cells) < 2 {
		return nil
	}
	cells = cells[1:]
	for i, cell := range cells {
		cells[i] = rewritten(strings.Join(strings.Fields(cell), " "), asciiDocInline)
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	width := strings.Count(firstLine, "|")
	if m := columns().FindStringSubmatch(style); m != nil && strings.Contains(m[1], ",") {
		width = strings.Count(m[1], ",") + 1
	} else if width < 2 {
		firstRow, _, _ := strings.Cut(text, "\n\n")
		width = strings.Count(firstRow, "|")
	}
	return slices.Collect(slices.Chunk(cells, max(width, 1)))
}
