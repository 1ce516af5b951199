package adr

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"daybook/tools/importers/internal/markdown"
)

// A part is what a section of a record is about.
type part int

const (
	unknown part = iota
	context
	decision
	rationale
	consequences
	options      // that were considered, the chosen one among them
	alternatives // that were turned down
	status
	date
	title
)

func partOf(heading string) part {
	switch strings.Join(wordsOf(markdown.Words(heading)), " ") {
	case "context", "context and problem statement", "problem statement", "problem", "background":
		return context
	case "decision", "decisions", "the decision", "decision outcome":
		return decision
	case "rationale", "decision drivers", "justification":
		return rationale
	case "consequences", "positive consequences", "negative consequences", "implications":
		return consequences
	case "considered options", "options considered", "options", "pros and cons of the options":
		return options
	case "alternatives", "alternatives considered", "considered alternatives", "rejected alternatives":
		return alternatives
	case "status":
		return status
	case "date":
		return date
	case "title":
		return title
	}
	return unknown
}

// A record is a document whose blocks are sorted by what they are about.
type record struct {
	title   string
	fields  map[string]string // status, date and tags
	parts   map[part][]markdown.Block
	options []option
}

type option struct {
	name, key string // the key is for comparing
	arguments []markdown.Block
	rejected  bool // whichever option was chosen
}

func classify(doc *markdown.Document) *record {
	r := &record{title: doc.Front["title"], fields: doc.Front, parts: map[part][]markdown.Block{}}
	var above [7]part              // what the open section of each level is about
	current, currentLevel := -1, 0 // the option being read
	for i, s := range doc.Sections {
		own := partOf(s.Heading)
		if s.Level <= currentLevel {
			current, currentLevel = -1, 0
		}
		parent := above[max(s.Level-1, 0)]
		for level := s.Level; level < len(above); level++ {
			above[level] = cmp.Or(own, parent)
		}
		switch {
		case i == 0:
			r.preamble(s.Blocks)
		case i == 1 && (own == unknown || own == decision && isOnlyTopSection(s, doc.Sections[2:])) && !patterns().field.MatchString(s.Heading):
			r.title, above = s.Heading, [len(above)]part{}
			r.preamble(s.Blocks)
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
			r.parts[parent] = append(r.parts[parent], labelled(s)...)
		case parent == decision:
			r.parts[parent] = append(r.parts[parent], s.Titled()...)
		case patterns().field.MatchString(s.Heading):
			r.preamble(append([]markdown.Block{{Text: s.Heading}}, s.Blocks...))
		case len(s.Blocks) > 0:
			r.parts[context] = append(r.parts[context], s.Titled()...)
		}
	}
	r.title = cmp.Or(r.title, markdown.Join(r.parts[title]))
	r.fields["date"] = cmp.Or(r.fields["date"], markdown.Join(r.parts[date]))
	r.addStatus(markdown.Join(r.parts[status]))
	return r
}

// addStatus keeps every status that a record states, since some add a line for each change.
func (r *record) addStatus(text string) {
	if !strings.EqualFold(text, r.fields["status"]) {
		r.fields["status"] = strings.TrimSpace(r.fields["status"] + "\n" + text)
	}
}

// isOnlyTopSection reports whether s is the only section of the top level, as an index called "Decisions" is.
func isOnlyTopSection(s markdown.Section, rest []markdown.Section) bool {
	return s.Level == 1 && !slices.ContainsFunc(rest, func(other markdown.Section) bool { return other.Level == 1 })
}

func (r *record) add(p part, s markdown.Section) {
	if p == consequences && len(wordsOf(s.Heading)) > 1 { // positive or negative
		s.Blocks = labelled(s)
	}
	r.parts[p] = append(r.parts[p], s.Blocks...)
}

// labelled puts a section's heading before each of its blocks, which are about to stand alone.
func labelled(s markdown.Section) []markdown.Block {
	const longestLabel = 40
	blocks, label := slices.Clone(s.Blocks), strings.TrimSuffix(s.Heading, ":")+": "
	if len(label) > longestLabel {
		return s.Titled()
	}
	for i := range blocks {
		blocks[i].Text = label + blocks[i].Text
	}
	return blocks
}

// preamble takes lines such as "Date: 2026-03-01" from around the title. The others are context.
func (r *record) preamble(blocks []markdown.Block) {
	for _, b := range blocks {
		var rest strings.Builder
		for line := range strings.Lines(b.Text) {
			switch m := patterns().field.FindStringSubmatch(strings.TrimRight(line, "\\\n")); {
			case m == nil:
				rest.WriteString(line)
			case strings.EqualFold(m[1], "status"):
				r.addStatus(m[2])
			default:
				r.fields[strings.ToLower(m[1])] = m[2]
			}
		}
		b.Text = strings.TrimSpace(rest.String())
		if strings.ContainsFunc(b.Text, isWordRune) {
			r.parts[context] = append(r.parts[context], b)
		}
	}
}

// list takes each item of a section's list for an option. Its prose is context.
func (r *record) list(s markdown.Section, rejected bool) {
	prose := markdown.Section{Heading: s.Heading}
	for _, b := range s.Blocks {
		if b.Marker == "" {
			prose.Blocks = append(prose.Blocks, b)
		} else {
			r.options = append(r.options, option{name: b.Text, key: keyOf(b.Text), rejected: rejected})
		}
	}
	if len(prose.Blocks) > 0 {
		r.parts[context] = append(r.parts[context], prose.Titled()...)
	}
}

// option returns the index of the option that a heading is about, which it adds if it was not listed.
func (r *record) option(heading string, rejected bool) int {
	if i := closest(heading, r.options); i >= 0 && len(r.options[i].arguments) == 0 {
		return i
	}
	r.options = append(r.options, option{name: heading, key: keyOf(heading), rejected: rejected})
	return len(r.options) - 1
}

// closest returns the index of the option that a text names, or -1 if that is in doubt. Either may
// go on after the name, as "PostgreSQL" and "PostgreSQL – a relational database" do.
func closest(text string, options []option) int {
	const most = 100 // each heading is compared with each option
	wanted, found, matches := keyOf(text), -1, 0
	for i, o := range options[:min(len(options), most)] {
		switch {
		case wanted == "" || o.key == "":
		case o.key == wanted:
			return i
		case strings.Contains(o.key, wanted), strings.Contains(wanted, o.key):
			found, matches = i, matches+1
		}
	}
	if matches != 1 {
		return -1
	}
	return found
}

// keyOf returns the first words of a text in lower case, each between spaces.
func keyOf(text string) string {
	const longest = 300
	words := strings.FieldsFunc(markdown.Words(text[:min(len(text), longest)]), func(r rune) bool { return !isWordRune(r) })
	if len(words) == 0 {
		return ""
	}
	return " " + strings.ToLower(strings.Join(words, " ")) + " "
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
