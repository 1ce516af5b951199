package adr

import (
	"slices"
	"strings"

	"daybook/tools/importers/internal/markdown"
)

var (
	// nextField is where a line may go on with another field: "Status: Accepted · Date: 2026-03-01".
	nextField = pattern(`(?:[|·•;,.—–]\s|\s-\s|<br\s*/?>|\s\s|\s[*_])[\s*_]*\pL[\pL ]{1,30}[*_]*[:：]`)
	badge     = pattern(`!\[[^\]]*\]\(\S*/badge/(?i:status)-([^-)]+)[^)]*\)`)
	tableRule = pattern(`^[\s|:]*-[-\s|:]*$`)
	htmlCell  = pattern(`(?i)\s*</t[dh]>\s*<t[dh][^>]*>\s*`)
	htmlTag   = pattern(`(?i)</?(?:table|thead|tbody|tr|td|th|b|strong|em|p|span|div)\b[^>]*>`)
)

// takeFields notes the fields in blocks, such as "Date: 2026-03-01", and returns what else they say.
func (r *record) takeFields(blocks []markdown.Block) (rest []markdown.Block) {
	for i := 0; i < len(blocks); i++ {
		b := blocks[i]
		if isCode(b) || r.takeColumns(b.Text) {
			rest = append(rest, b)
			continue
		}
		lines := fieldLines(b.Text)
		var kept []string
		for n := 0; n < len(lines); n++ {
			label, value := labelOf(lines[n])
			if label == unknown {
				label = bareLabel(lines[n])
			}
			if !label.isField() || label == date && isAboutData(lines[n]) {
				kept = append(kept, lines[n])
				continue
			}
			first := n
			for n+1 < len(lines) && continues(value, lines[n+1]) {
				n++
				value = strings.TrimSpace(value + "\n" + lines[n])
			}
			if value == "" && (label <= date || label == successor) && n == len(lines)-1 && b.Marker == "" {
				below := valueIn(blocks[i+1:], label == successor)
				value, i = markdown.Join(below), i+len(below)
			}
			r.fields[label] = append(r.fields[label], value)
			if label == created || label == updated || label == predecessor && !isNobody(wordsOf(value)) {
				kept = append(kept, lines[first:n+1]...) // no field of a decision is sure to hold these
			}
		}
		b.Text = strings.TrimSpace(strings.Join(kept, "\n"))
		if hasWords(b.Text) {
			rest = append(rest, b)
		}
	}
	return rest
}

// bareLabel returns the field that a line names with no colon, above its value.
func bareLabel(line string) part {
	if len(line) > longestLabel || strings.ContainsAny(line, "0123456789") || isStatus(line) {
		return unknown
	}
	if label := parts.of(line); label == status || label == date {
		return label
	}
	return unknown
}

// isAboutData tells the English word from the Portuguese one for a date.
func isAboutData(text string) bool {
	return strings.HasPrefix(letters(text), "data") && !someDate().MatchString(text)
}

func isCode(b markdown.Block) bool {
	return strings.HasPrefix(b.Text, "```") || strings.HasPrefix(b.Text, "~~~")
}

// fieldLines returns the lines of a text, with each field on one of its own.
func fieldLines(text string) (lines []string) {
	text = badge().ReplaceAllString(withoutComments(text), "\nStatus: $1\n")
	if strings.HasPrefix(text, "<") {
		text = htmlTag().ReplaceAllString(htmlCell().ReplaceAllString(strings.ReplaceAll(text, "</tr>", "\n"), " | "), "")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if !labelled().MatchString(line) {
			lines = append(lines, line)
			continue
		}
		start := 0
		for _, at := range nextField().FindAllStringIndex(line, -1) {
			field := strings.TrimPrefix(strings.TrimPrefix(line[at[0]:at[1]], "<br"), " /")
			if label, _ := labelOf(field); label.isField() && labelled().MatchString(line[start:at[0]]) {
				lines, start = append(lines, line[start:at[0]]), at[1]-len(field)
			}
		}
		lines = append(lines, line[start:])
	}
	return lines
}

// continues reports whether a line belongs to the value of the field above it.
func continues(value, line string) bool {
	if label, _ := labelOf(line); label != unknown && label < successor || strings.HasPrefix(line, "|") {
		return false
	}
	listed := strings.HasPrefix(strings.TrimSpace(line), "- ") || strings.HasPrefix(strings.TrimSpace(line), "* ")
	return strings.HasSuffix(value, " by") || listed && (value == "" || strings.ContainsAny(value[:1], "-*")) ||
		value == "" && !labelled().MatchString(line)
}

// valueIn returns the paragraph or list that blocks begin with, unless that has a label of its own.
func valueIn(blocks []markdown.Block, onlyList bool) []markdown.Block {
	end := 0
	for end < len(blocks) && (end == 0 && !onlyList || blocks[end].Marker != "" && blocks[0].Marker != "") {
		if label, _ := labelOf(blocks[end].Text); label != unknown {
			break
		}
		end++
	}
	return blocks[:end]
}

// takeColumns notes the fields of a table that has its labels in the first row, and reports whether text is one.
func (r *record) takeColumns(text string) bool {
	rows := cellsOf(text)
	if rows == nil {
		return false
	}
	isLabel := func(cell string) bool { return parts.of(cell).isField() && !strings.ContainsAny(cell, "0123456789") }
	head, body := rows[0], rows[1:]
	switch {
	case slices.ContainsFunc(body, func(row []string) bool { return isLabel(row[0]) }), !slices.ContainsFunc(head, isLabel):
		return false
	case len(head) == 2 && !isLabel(head[1]) && (len(claimsIn(head[1])) > 0 || strings.ContainsAny(head[1], "0123456789")):
		return false
	}
	for column, cell := range head {
		label := parts.of(cell)
		switch {
		case !label.isField() || column >= len(body[0]):
		case len(body) == 1:
			r.fields[label] = append(r.fields[label], body[0][column])
		case label == status && slices.ContainsFunc(head, func(cell string) bool { return parts.of(cell) == date }):
			r.asides = append(r.asides, strings.SplitN(text, "\n", 3)[2]) // a history
		case label == date:
			r.otherDates = append(r.otherDates, body[0][column])
		}
	}
	return true
}

// cellsOf returns the rows of a table that has a header and more, or nil.
func cellsOf(text string) (rows [][]string) {
	lines := strings.Split(text, "\n")
	if len(lines) < 3 || !strings.Contains(lines[0], "|") || !tableRule().MatchString(lines[1]) {
		return nil
	}
	for _, line := range slices.Delete(lines, 1, 2) {
		cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), "|"), "|"), "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		rows = append(rows, cells)
	}
	return rows
}
