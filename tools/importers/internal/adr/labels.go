package adr

import (
	"slices"
	"strings"

	"daybook/tools/importers/internal/markdown"
)

// withLabelsAsHeadings starts a section at each label such as "**Decision:**", in a record that has no such heading.
func withLabelsAsHeadings(sections []markdown.Section) (all []markdown.Section) {
	if len(sections) > 1 && slices.ContainsFunc(sections[1:], func(s markdown.Section) bool { return partOf(s.Heading) == decision && len(s.Blocks) > 0 }) {
		return sections
	}
	for _, s := range sections {
		all = append(all, markdown.Section{Level: s.Level, Heading: s.Heading})
		first := len(all)
		for _, b := range s.Blocks {
			var lines []string
			flush := func() {
				last := &all[len(all)-1]
				last.Blocks = append(last.Blocks, blocksOf(b.Marker, lines)...)
			}
			for line := range strings.SplitSeq(b.Text, "\n") {
				heading, value, p := cutLabel(line)
				// Above the first label, a status is one of the fields under the title.
				if !isCode(b) && (p != unknown && p <= alternatives || p == status && len(all) > first) {
					flush()
					all = append(all, markdown.Section{Level: min(max(s.Level, 1)+1, deepest), Heading: heading})
					b.Marker, lines, line = "", nil, value
				}
				lines = append(lines, line)
			}
			flush()
		}
	}
	return all
}

// blocksOf returns the blocks in what is left of one after its labels are taken out.
func blocksOf(marker string, lines []string) (blocks []markdown.Block) {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if items, isList := strings.CutPrefix(text, "- "); isList && marker == "" {
		for item := range strings.SplitSeq(items, "\n- ") {
			blocks = append(blocks, markdown.Block{Marker: "- ", Text: item})
		}
	} else if text != "" {
		blocks = append(blocks, markdown.Block{Marker: marker, Text: text})
	}
	return blocks
}

var partLabel = pattern(`^(?:[*_]{1,2}(\pL[^*_:：]{0,40})(?:[:：][*_]{0,2}|[*_]{1,2}\s?[:：.]|\.[*_]{2}|[*_]{2}$)|(\pL[\pL ]{0,40})[:：])\s*(.*)`)

// cutLabel splits a line that begins with a label, and says what part that names.
func cutLabel(line string) (label, value string, p part) {
	m := partLabel().FindStringSubmatch(line)
	if m == nil {
		return "", "", unknown
	}
	label, value = m[1]+m[2], m[3]
	if strings.Count(value, "**")%2 == 1 { // the emphasis went on after the label
		value = "**" + value
	}
	return label, value, partOf(label)
}
