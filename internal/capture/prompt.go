package capture

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"daybook/events"
	"daybook/internal/lib/cuelist"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

//go:embed prompt.txt
var instructions string

// A section is one kind of thing that the drafter is shown. One without elements is left out, with its guidance.
type section struct {
	guidance string   // joins the instructions, so it must hold nobody's text
	elements []string // each made by element
}

// sections returns what the drafter is shown, in order.
func (j *job) sections(ctx context.Context) []section {
	known := []section{
		j.categorySection(),
		j.loadedSection(),
		j.memorySection(ctx),
	}
	return append(known, j.sessionSections()...)
}

// sessionSections returns the sections that come from the stretch, which a verification is shown too.
func (j *job) sessionSections() []section {
	if len(j.log) > 0 {
		return []section{j.logSection()}
	}
	return []section{j.recapSection(), j.conversationSection(), j.commitSection(), j.lessonSection(), j.habitSection()}
}

// prompt returns the drafter's instructions, and the data that they are about.
func (j *job) prompt(ctx context.Context) (system, data string) {
	sections := j.sections(ctx)
	b := fmt.Appendf(nil, instructions, cuelist.Guidance)
	for _, s := range sections {
		if s.guidance != "" && len(s.elements) > 0 {
			b = fmt.Appendf(b, "\n%s\n", s.guidance)
		}
	}
	b = append(b, "\nUse only these categories. Each is followed by the JSON Schema of its \"content\":\n"...)
	for _, c := range events.Categories() {
		if j.wants(c) {
			b = fmt.Appendf(b, "- %s: %s\n", c, c.ContentSchema())
		}
	}
	return string(b), j.render(sections...)
}

// render returns the elements of some sections, redacted.
func (j *job) render(sections ...section) string {
	var b strings.Builder
	for _, s := range sections {
		for _, e := range s.elements {
			b.WriteString(e + "\n")
		}
	}
	data := secrets.String(b.String())
	j.logins.redact(&data)
	return string(data)
}

// escape keeps a text from opening or closing one of the prompt's elements.
var escape = strings.NewReplacer("<", "&lt;")

// element returns a text as an element of the prompt. Attributes are pairs of a name and a value.
func element(name, text string, attributes ...string) string {
	tag := []string{name}
	for i := 0; i < len(attributes); i += 2 {
		tag = append(tag, fmt.Sprintf("%s=%q", attributes[i], escape.Replace(attributes[i+1])))
	}
	return fmt.Sprintf("<%s>%s</%s>", strings.Join(tag, " "), escape.Replace(text), name)
}

// group returns an element that holds others.
func group(name string, elements ...string) string {
	return fmt.Sprintf("<%s>\n%s\n</%[1]s>", name, strings.Join(elements, "\n"))
}

func (j *job) categorySection() section {
	s := section{guidance: "A <category> says what this project keeps in that category."}
	for _, c := range events.Categories() {
		if about := j.cfg.Categories[c].Description; about != "" && j.wants(c) {
			s.elements = append(s.elements, element("category", about, "name", string(c)))
		}
	}
	return s
}

func (j *job) conversationSection() section {
	return section{elements: []string{group("conversation", turnElements(j.turns)...), element("files-changed", strings.Join(j.files, "\n"))}}
}

func turnElements(turns []turn) (elements []string) {
	for _, t := range turns {
		who := "assistant"
		if t.human {
			who = "human"
		}
		elements = append(elements, element(who, t.text))
	}
	return elements
}

// Describe returns a record as it stands in a prompt: without its private parts, and with no markup.
func Describe(r *events.Record) string { return escape.Replace(describe(r)) }

func describe(r *events.Record) string {
	r = secrets.Record(r) // before it is escaped and cut
	lines := []string{r.Title}
	for _, section := range r.Sections() {
		lines = append(lines, section.Name+": "+strings.Join(section.Lines, "; "))
	}
	return transcript.Public(strings.Join(lines, "\n"))
}
