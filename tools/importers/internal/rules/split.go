package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/tools/importers/internal/markdown"
)

// longest is the size in bytes up to which a section stays one memory with its subsections. Recall shows about
// as much of a memory.
const longest = 1500

// patterns are built on first use, since every command pays for what a package does as it loads.
var patterns = sync.OnceValue(func() (p struct{ aside, persona, pointers, ornament, backlog, glob, fenced *regexp.Regexp }) {
	p.aside = regexp.MustCompile(`(?i)^[\d. ]*(✅|❌|\P{L}*(((good|bad|correct|incorrect|wrong) )?examples?\b|` +
		`(good|bad|correct|incorrect|wrong|do|don.?t|do not|avoid|before|after|why|rationale)\P{L}*$))`)
	p.persona = regexp.MustCompile(`(?i)^you are (an?|the) ([^.\n]|\.\S)*\.?$`)
	p.pointers = regexp.MustCompile(`(?i)^((table of )?contents|further reading|see also)$`)
	p.ornament = regexp.MustCompile("^[^\\pL\\pN`@.(\\[]*(\\d+[.)][\\d.]* +)?")
	p.backlog = regexp.MustCompile(`(?i)known (issues|bugs|problems)|left to (build|do)|next steps|\bto-?dos?\b|tech(nical)? debt`)
	p.glob = regexp.MustCompile(`(\{[^}]*\}|[^,\n])+`)
	p.fenced = regexp.MustCompile("(?s)\\A\\s*`{3,}(?:markdown|mdc?)\n(.*)\n`{3,}\\s*\\z")
	return p
})

// A part is the text of one memory.
type part struct {
	parent, heading string // either may be empty
	blocks          []markdown.Block
}

// An outline is a section with the sections below it.
type outline struct {
	markdown.Section
	below []outline
}

// outlines nests a run of sections by their levels.
func outlines(sections []markdown.Section) (all []outline) {
	for len(sections) > 0 {
		end := 1
		for end < len(sections) && sections[end].Level > sections[0].Level {
			end++
		}
		all = append(all, outline{sections[0], outlines(sections[1:end])})
		sections = sections[end:]
	}
	return all
}

// text returns the blocks of the outline, with the headings of those below it.
func (o outline) text() []markdown.Block {
	blocks := slices.Clone(o.Blocks)
	for _, sub := range o.below {
		blocks = append(blocks, sub.titled()...)
	}
	return blocks
}

func (o outline) titled() []markdown.Block {
	return markdown.Section{Heading: o.Heading, Blocks: o.text()}.Titled()
}

// split cuts a file into its sections. One that has none is cut into its rules, unless it is a single rule:
// it has a heading or front matter, and is short.
func split(doc *markdown.Document) []part {
	top := outlines(doc.Sections)[0]
	if len(top.below) == 1 { // the file's title
		title := top.below[0]
		title.Blocks = slices.Concat(top.Blocks, title.Blocks)
		top = title
	}
	short := len(markdown.Join(top.text())) <= longest
	switch {
	case len(top.below) > 0:
		return top.parts("")
	case short && (top.Heading != "" || len(doc.Front) > 0):
		return []part{{heading: top.Heading, blocks: top.Blocks}}
	}
	return listed(top.Heading, top.Blocks)
}

// parts returns the outline's own text and each section below it. An aside, such as a bad example, stays with
// the rule before it, since it would mislead by itself.
func (o outline) parts(parent string) []part {
	parts := []part{{parent, o.Heading, slices.Clone(o.Blocks)}}
	for _, sub := range o.below {
		switch last := &parts[len(parts)-1]; {
		case patterns().aside.MatchString(sub.Heading):
			last.blocks = append(last.blocks, sub.titled()...)
		case len(markdown.Join(sub.text())) <= longest:
			parts = append(parts, part{o.Heading, sub.Heading, sub.text()})
		default:
			parts = append(parts, sub.parts(o.Heading)...)
		}
	}
	return parts
}

// listed cuts a text without headings. Each paragraph is a rule, with the list and the code that follow it.
// In a list that nothing introduces, each item is one.
func listed(parent string, blocks []markdown.Block) (parts []part) {
	open, introduced := false, false // the last part takes the next block; it takes items of a list
	for _, b := range blocks {
		code := strings.HasPrefix(b.Text, "```") || strings.HasPrefix(b.Text, "|") || strings.HasPrefix(b.Text, "    ")
		if len(parts) > 0 && (open || code || b.Marker != "" && introduced) {
			parts[len(parts)-1].blocks = append(parts[len(parts)-1].blocks, b)
		} else {
			introduced = b.Marker == "" && !patterns().persona.MatchString(b.Text)
			parts = append(parts, part{parent: parent, blocks: []markdown.Block{{Text: b.Text}}})
		}
		open = b.Marker == "" && strings.HasSuffix(strings.TrimRight(b.Text, "*"), ":")
	}
	return parts
}

// empty reports whether a part says nothing, only points elsewhere, or only tells the model who it is.
func (p part) empty() bool {
	return len(p.blocks) == 0 || patterns().pointers.MatchString(plainHeading(p.heading)) ||
		len(p.blocks) == 1 && patterns().persona.MatchString(p.blocks[0].Text)
}

// plainHeading returns a heading without its markup, emoji and number.
func plainHeading(heading string) string {
	return strings.TrimRight(patterns().ornament.ReplaceAllString(markdown.Words(heading), ""), ":. ")
}
