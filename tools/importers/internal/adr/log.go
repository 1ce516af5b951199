package adr

import (
	"slices"
	"strings"

	"daybook/tools/importers/internal/markdown"
)

var (
	// serial is the number that a title or a file's name begins with, or has after "ADR".
	serial = pattern(`(?i)^(?:~~)?(?:\[?adr[-_ ]?#?(\d+)\]?\s*[-–—.:：)]?\s*|(?:dr|dec|d|ad|decision)[-_ ]?#?(\d+)(?:\s*[-–—.:：)]\s+|$)|(\d+)\s*(?:[-–—.:)]\s+|[：、])|(0\d+)\s+)`)
	// named is a title or a file's name that calls itself a record.
	named = pattern(`(?i)(?:^|[^a-z])adr(?:[-_ ][a-z]+)?[-_ #]*(\d+)`)
)

// entriesOf returns the sections of each record in a log, as if it were a file, or nil if the sections are no log.
// An entry is a heading of its own with a decision below it, and a log decides nothing outside its entries.
func entriesOf(sections []markdown.Section) [][]markdown.Section {
	for level := 1; level <= 4; level++ {
		if isLog(split(sections, level, isEntry)) {
			// Beside whole entries, a number or a date is enough to make one.
			entries, _ := split(sections, level, func(entry []markdown.Section) bool {
				return isEntry(entry) || isNumbered(entry[0].Heading) && partOf(entry[0].Heading) == unknown && !isTemplate(entry[0].Heading)
			})
			return entries
		}
	}
	return rowsOf(sections)
}

// split returns the entries whose headings have a level, and the other sections.
func split(sections []markdown.Section, level int, admit func([]markdown.Section) bool) (entries [][]markdown.Section, outside []markdown.Section) {
	var group markdown.Section // the heading above the entries
	for len(sections) > 0 {
		head, end := sections[0], 1
		for end < len(sections) && head.Level == level && isBelow(sections[end], level) {
			end++
		}
		if head.Level == level && admit(sections[:end]) {
			entries = append(entries, append([]markdown.Section{leadOf(group)}, sections[:end]...))
		} else {
			outside = append(outside, sections[:end]...)
		}
		if head.Level < level {
			group = head
		}
		sections = sections[end:]
	}
	return entries, outside
}

func isNumbered(heading string) bool {
	heading = markdown.Words(heading)
	return serial().MatchString(heading) || someDate().MatchString(heading)
}

// leadOf returns what stands before an entry's heading: the status of a group such as "Rejected decisions".
func leadOf(group markdown.Section) markdown.Section {
	if s, rest := standingOf(group.Heading); s != unsaid && s != accepted && s <= superseded && len(rest) <= 1 {
		return markdown.Section{Blocks: []markdown.Block{{Text: s.String()}}}
	}
	return markdown.Section{}
}

// isBelow also takes in a part whose heading is as large as its record's.
func isBelow(s markdown.Section, level int) bool {
	return s.Level > level || s.Level == level && partOf(s.Heading) != unknown && !serial().MatchString(s.Heading)
}

func isEntry(sections []markdown.Section) bool {
	heading := markdown.Words(sections[0].Heading)
	if partOf(heading) != unknown && !strings.HasPrefix(letters(heading), "decision") || isTemplate(heading) {
		return false
	}
	if isGroup(sections) {
		return false
	}
	if isRecordTitle(heading) && (len(sections) > 1 || len(sections[0].Blocks) > 0) {
		return true
	}
	sections = withLabelsAsHeadings(sections)
	return has(sections[1:], decision) || isNumbered(heading) && statesStatus(sections)
}

// isRecordTitle reports whether a heading begins with "ADR" and a number.
func isRecordTitle(heading string) bool {
	return named().MatchString(heading) && serial().MatchString(heading)
}

// isGroup reports whether a heading only gathers entries, by their topic or date.
func isGroup(sections []markdown.Section) bool {
	if len(sections) < 2 || serial().MatchString(sections[0].Heading) || statesStatus(sections[:1]) {
		return false
	}
	end := 2
	for end < len(sections) && sections[end].Level > sections[1].Level {
		end++
	}
	return isEntry(sections[1:end])
}

func isLog(entries [][]markdown.Section, outside []markdown.Section) bool {
	if len(entries) == 0 {
		return false
	}
	calledRecords := !slices.ContainsFunc(entries, func(e []markdown.Section) bool { return !named().MatchString(e[1].Heading) })
	decides := slices.ContainsFunc(outside, func(s markdown.Section) bool { return partOf(s.Heading) == decision && len(s.Blocks) > 0 })
	switch top := entries[0][1].Level == 1; {
	case len(entries) == 1: // a log that has just begun
		return !top && len(outside) > 1 && logTitle().MatchString(outside[1].Heading)
	case len(outside) > 1 && logTitle().MatchString(outside[1].Heading):
		return true
	case len(outside) > 1 && outside[1].Level == 1 && serial().MatchString(outside[1].Heading): // the title of one record
		return false
	case calledRecords:
		return !decides || has(entries[0][2:], decision) || statesStatus(entries[0])
	}
	return !decides && (statesStatus(entries[0]) || !statesStatus(outside) && !has(outside, background))
}

var logTitle = pattern(`(?i)^[^\pL\pN]*(?:[\pL-]+ (?:[-–—] )?){0,3}(?:decisions|decisions? (?:log|records|register)|adrs|adr log|entscheidungen|décisions|decisiones|decisões)(?: \(.*\))?\PL*$|決定ログ|决策日志`)

func has(sections []markdown.Section, p part) bool {
	return slices.ContainsFunc(sections, func(s markdown.Section) bool { return partOf(s.Heading) == p })
}

// statesStatus reports whether sections have a status, as a section or under the first heading.
func statesStatus(sections []markdown.Section) bool {
	r := newRecord()
	for _, s := range sections[:min(2, len(sections))] {
		r.takeFields(s.Blocks)
	}
	return len(r.fields[status]) > 0 || has(sections, status)
}

// parseEntry reads an entry of a log. A short one may say no more than its heading.
func parseEntry(sections []markdown.Section) *record {
	sections[1].Level = 1
	for i := range sections[2:] {
		sections[2+i].Level = max(2, sections[2+i].Level)
	}
	if r := parse(nil, sections, true); r != nil {
		return r
	}
	r := classify(nil, sections, decision)
	r.parts[decision], r.parts[background] = r.parts[background], nil
	if len(r.parts[decision]) == 0 {
		r.parts[decision] = []markdown.Block{{Text: r.title}}
	}
	return r
}

// rowsOf returns the entries of a log that is a table, with a column for the decision. An index has links there.
func rowsOf(sections []markdown.Section) (entries [][]markdown.Section) {
	if len(sections) < 2 || !logTitle().MatchString(sections[1].Heading) {
		return nil
	}
	for _, s := range sections {
		for _, b := range s.Blocks {
			rows := cellsOf(b.Text)
			if rows == nil {
				continue
			}
			column := slices.IndexFunc(rows[0], func(cell string) bool { return partOf(cell) == decision })
			for _, row := range rows[1:] {
				if column >= 0 && len(row) == len(rows[0]) && hasWords(row[column]) && !strings.HasPrefix(row[column], "[") && !strings.HasPrefix(row[0], "[") {
					entries = append(entries, append([]markdown.Section{leadOf(s)}, rowEntry(rows[0], row, column)...))
				}
			}
		}
	}
	return entries
}

var rowNumber = pattern(`(?i)^(?:[a-z]{1,3}[- ]?)?(\d{1,5})$`)

// rowEntry makes a section of each cell, under a heading made of the row's number and its title or decision.
func rowEntry(labels, row []string, decisive int) []markdown.Section {
	sections, number, heading := []markdown.Section{{}}, "", row[decisive]
	for i, cell := range row {
		switch m := rowNumber().FindStringSubmatch(cell); {
		case i == 0 && m != nil:
			number = m[1] + ". "
		case partOf(labels[i]) == title && cell != "":
			heading = cell
		case cell != "":
			sections = append(sections, markdown.Section{Heading: labels[i], Blocks: []markdown.Block{{Text: cell}}})
		}
	}
	sections[0].Heading = number + heading
	return sections
}
