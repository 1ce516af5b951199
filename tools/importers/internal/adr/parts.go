package adr

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"daybook/tools/importers/internal/markdown"
)

const (
	deepest      = 6  // of the levels of headings
	longestLabel = 40 // in bytes
)

// A record is a document whose blocks are sorted by what they are about.
type record struct {
	title   string
	fields  map[part][]string // each time that one is stated
	parts   map[part][]markdown.Block
	options []option
	lead    []markdown.Block // what stands around the title, other than fields
	// asides are statuses further down, which may be those of something else, such as a rollout.
	asides       []string
	otherDates   []string // likewise
	onlyProposes bool
}

func newRecord() *record {
	return &record{fields: map[part][]string{}, parts: map[part][]markdown.Block{}}
}

// parse returns the record in some sections, or nil if they hold none. The first of them has no heading.
// With no section on the decision, the proposal stands in for it, and failing that whatever is not context.
// Other documents have those too, so something else has to show that this is a record: isNamed says that its name does.
func parse(front map[string]string, sections []markdown.Section, isNamed bool) *record {
	if r := classify(front, sections, decision); len(r.parts[decision]) > 0 {
		return r
	}
	sections = withLabelsAsHeadings(sections)
	for _, decisive := range []part{decision, proposal, unknown} {
		r := classify(front, sections, decisive)
		isNamed = isNamed || named().MatchString(r.title) || strings.HasPrefix(r.title, "ADR:")
		hasStatus, hasContext := len(r.fields[status]) > 0, has(sections, background)
		isRecord := isNamed && (hasStatus || hasContext && has(sections, consequences)) || isRecordTitle(markdown.Words(r.title))
		switch decisive {
		case decision:
			isRecord = isNamed || hasStatus || hasContext || has(sections, rationale)
		case proposal:
			isRecord = isRecord || hasContext && (isNamed || hasStatus || has(sections, consequences))
			r.onlyProposes = slices.ContainsFunc(sections, func(s markdown.Section) bool {
				return partOf(s.Heading) == proposal && strings.Contains(letters(s.Heading), "propos")
			})
		default:
			if len(r.parts[decision]) == 0 {
				r.parts[decision], r.parts[background] = r.parts[background], nil
			}
		}
		if isRecord && len(r.parts[decision]) > 0 {
			return r
		}
	}
	return nil
}

// classify sorts the sections, and takes those about decisive for the decision.
func classify(front map[string]string, sections []markdown.Section, decisive part) *record {
	r := newRecord()
	r.title = front["title"]
	for _, key := range slices.Sorted(maps.Keys(front)) {
		if p := parts.of(strings.TrimPrefix(key, "metadata.")); p.isField() && front[key] != "" {
			r.fields[p] = append(r.fields[p], front[key])
		}
	}
	var above [deepest + 1]part    // what the open section of each level is about
	current, currentLevel := -1, 0 // the option being read
	top := deepest                 // the level of the record's own sections
	for i, s := range sections {
		if i == 0 || i == 1 && r.isTitle(s, sections[2:]) {
			r.title = cmp.Or(s.Heading, r.title)
			r.addLead(s.Blocks)
			continue
		}
		own, s := ownPart(s, decisive)
		if s.Level <= currentLevel {
			current, currentLevel = -1, 0
		}
		parent := above[max(s.Level-1, 0)]
		for level := s.Level; level < len(above); level++ {
			above[level] = cmp.Or(own, parent)
		}
		top = min(top, s.Level)
		nested := s.Level > top && parent != metadata && parent != status
		if own.isField() && (nested || vague().MatchString(s.Heading)) && current < 0 {
			switch own {
			case status:
				r.asides = append(r.asides, markdown.Join(s.Blocks))
			case date:
				r.otherDates = append(r.otherDates, markdown.Join(s.Blocks))
			}
			own = unknown
		}
		switch {
		case current >= 0: // such as an option's own "Consequences"
			r.options[current].arguments = append(r.options[current].arguments, s.Titled()...)
		case own == options || own == alternatives:
			r.list(s, own == alternatives)
		case own != unknown:
			r.add(own, s)
		case parent == options || parent == alternatives:
			current, currentLevel = r.option(s.Heading, parent == alternatives), s.Level
			r.options[current].arguments = append(r.options[current].arguments, s.Blocks...)
		case parent == consequences || parent == rationale:
			r.parts[parent] = append(r.parts[parent], withLabel(s)...)
		case parent == decision, parent == unknown && decisive == unknown:
			r.parts[decision] = append(r.parts[decision], s.Titled()...)
		case len(s.Blocks) > 0:
			r.noteAsides(s.Blocks)
			r.parts[background] = append(r.parts[background], s.Titled()...)
		case isStatus(s.Heading) && parent == status:
			r.fields[status] = append(r.fields[status], s.Heading)
		}
	}
	r.title = cmp.Or(r.title, markdown.Join(r.parts[title]))
	return r
}

// isTitle reports whether the first heading is the record's title. An index may be called "Decisions".
func (r *record) isTitle(s markdown.Section, rest []markdown.Section) bool {
	if label, _ := labelOf(s.Heading); label.isField() && labelled().MatchString(s.Heading) || r.title != "" && s.Level > 1 {
		return false
	}
	onlyTop := s.Level == 1 && !slices.ContainsFunc(rest, func(other markdown.Section) bool { return other.Level == 1 })
	own := partOf(s.Heading)
	return own == unknown || onlyTop && (own == decision || own == proposal || parts.of(s.Heading) == unknown)
}

// ownPart returns what a section is about. What its heading says after a label, as in "Status: Accepted",
// becomes its first block.
func ownPart(s markdown.Section, decisive part) (part, markdown.Section) {
	own := partOf(s.Heading)
	if label, value := labelOf(s.Heading); value != "" && (label.isField() || label == decision) {
		own, s.Blocks = label, append([]markdown.Block{{Text: value}}, s.Blocks...)
	}
	switch {
	case own == proposal && decisive == proposal:
		return decision, s
	case own == proposal, own == date && isAboutData(markdown.Join(s.Titled())):
		return unknown, s
	}
	return own, s
}

func (r *record) addLead(blocks []markdown.Block) {
	rest := r.takeFields(blocks)
	r.lead = append(r.lead, rest...)
	r.parts[background] = append(r.parts[background], rest...)
}

// noteAsides looks for a status or a date in a section that is not known to hold one, such as a summary.
func (r *record) noteAsides(blocks []markdown.Block) {
	if len(r.fields[status]) > 0 && len(r.fields[date]) > 0 {
		return
	}
	other := newRecord()
	other.takeFields(blocks)
	r.asides = append(append(r.asides, other.fields[status]...), other.asides...)
	r.otherDates = append(r.otherDates, other.fields[date]...)
}

func (r *record) add(p part, s markdown.Section) {
	switch {
	case p == metadata:
		r.addLead(s.Blocks)
	case p == status:
		r.addStatus(s.Blocks)
	case p.isField():
		r.fields[p] = append(r.fields[p], markdown.Join(s.Blocks))
		if p != date && p != tags {
			r.parts[background] = append(r.parts[background], s.Titled()...)
		}
	case p == history:
		r.noteAsides(s.Blocks)
		r.parts[p] = append(r.parts[p], s.Blocks...)
		r.parts[background] = append(r.parts[background], s.Titled()...)
	case p == consequences && polarity().MatchString(fold(s.Heading)):
		r.parts[p] = append(r.parts[p], withLabel(s)...)
	default:
		r.noteAsides(s.Blocks)
		r.parts[p] = append(r.parts[p], s.Blocks...)
	}
}

var (
	polarity = pattern(`positi|negati`)
	// vague is a heading that may just as well be about the system as about the record.
	vague = pattern(`(?i)^\PL*(?:state|stage|current status|zustand)\PL*$`)
)

// addStatus takes a section on the status, which may hold other fields too.
func (r *record) addStatus(blocks []markdown.Block) {
	inner := newRecord()
	rest := inner.takeFields(blocks)
	for _, p := range []part{date, created, updated, tags, predecessor, successor} {
		r.fields[p] = append(r.fields[p], inner.fields[p]...)
	}
	if text := strings.Join(append(inner.fields[status], markdown.Join(rest)), "\n"); hasWords(text) || len(r.fields[status]) == 0 {
		r.fields[status] = append(r.fields[status], text)
	}
}

// withLabel puts a section's heading before each of its blocks, which are about to stand alone.
func withLabel(s markdown.Section) []markdown.Block {
	blocks, label := slices.Clone(s.Blocks), strings.TrimSuffix(s.Heading, ":")+": "
	if len(label) > longestLabel {
		return s.Titled()
	}
	for i := range blocks {
		blocks[i].Text = label + blocks[i].Text
	}
	return blocks
}
