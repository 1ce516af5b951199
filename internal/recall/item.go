package recall

import (
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/lib/related"
	"daybook/internal/recall/injected"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

const (
	ellipsis = "…\n"
	cardEnd  = "</memory>\n"
)

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#10;")
)

// An item is one memory as the model is to see it.
type item struct {
	*events.Memory
	form       injected.Form
	score      float64
	confidence confidence // of a match, where the output mode shows that
	path       string
	stale      []related.Change
	unmerged   string           // the branch on which it was saved, if that is another and is not merged
	replaced   []*events.Memory // what it superseded, the latest first

	text string // once it has been laid out
}

// render writes the item in its form, in about budget characters if that form has any content.
func (it item) render(budget int) string {
	if it.form == injected.Line && it.confidence == "" {
		return it.line()
	}
	return it.card(budget)
}

// line is the title, the date, any warning and the path.
func (it item) line() string {
	path := strings.ReplaceAll(escapeText.Replace(it.path), "\n", "&#10;")
	first := date(it.Record)
	if replaced := it.supersession(); replaced != "" {
		first = strings.TrimPrefix(first+", replaced "+replaced, ", ")
	}
	return "- " + oneLine(it.Record.Title) + it.remarks(first) + " " + path + "\n"
}

// title is the title and any warning.
func (it item) title() string { return "- " + oneLine(it.Record.Title) + it.remarks("") + "\n" }

// statement is a rule's title and what it asks for, on one line.
func (it item) statement() string {
	title, rule := plain.Line(it.Record.Title), plain.Line(it.Record.Statement())
	switch {
	case extends(rule, title):
		title = rule
	case !repeats(rule, title):
		title += ": " + rule
	}
	return "- " + escapeText.Replace(plain.Clip(title, fairCard)) + it.remarks("") + "\n"
}

// remarks puts a first remark and the warnings in brackets, if there are any.
func (it item) remarks(first string) string {
	remarks := []string{it.scope(), first, state.Lapsed(it.Record)}
	if len(it.stale) > 0 {
		remarks = append(remarks, "may be stale")
	}
	if it.unmerged != "" {
		remarks = append(remarks, it.branchRemark())
	}
	if remarks = slices.DeleteFunc(remarks, func(s string) bool { return s == "" }); len(remarks) == 0 {
		return ""
	}
	return " (" + strings.Join(remarks, ", ") + ")"
}

// card gives the memory's substance in about budget characters. The title, the path and the warnings are
// never cut.
func (it item) card(budget int) string {
	head := "<memory" + attribute("category", string(it.Record.Category)) + attribute("scope", it.scope()) + attribute("path", it.path) +
		attribute("confidence", string(it.confidence)) + attribute("date", date(it.Record))
	sections := it.Record.Sections()
	var choices strings.Builder
	for _, section := range sections {
		if section.Fixed {
			choices.WriteString(attribute(section.Name, section.Lines[0]))
		}
	}
	if it.form < injected.Full {
		sections = nil
	}
	headline, facts := substance(it.Record.Title, sections, budget)
	head += choices.String() + ">\n" + escapeText.Replace(headline) + "\n" + it.warnings()
	if replaced := it.supersession(); replaced != "" {
		head += "This replaced " + replaced + ".\n"
	}
	return head + cut(facts, budget-length(head+cardEnd)) + cardEnd
}

// isCut reports whether the item's text is a card that lacks its end.
func (it item) isCut() bool { return strings.HasSuffix(it.text, ellipsis+cardEnd) }

// substance returns a record's first line and, escaped, the rest of what it says. No sentence is in both,
// or twice in the rest. It stops when it has more than could be shown in budget characters.
func substance(title string, sections []events.Section, budget int) (headline, facts string) {
	// What is left to do matters more than what was done, and the end is what gets cut.
	if i := slices.IndexFunc(sections, func(s events.Section) bool { return s.Name == "completed" }); i >= 0 {
		sections = slices.Concat(sections[:i], sections[i+1:], sections[i:i+1])
	}
	sections = slices.DeleteFunc(sections, func(s events.Section) bool { return s.Fixed })
	// The title of a memory that was saved as a few sentences is only their start.
	headline = plain.Line(title)
	for _, section := range sections {
		if first := section.Lines[0]; len(section.Lines) == 1 && len(first) < budget/2 && extends(plain.Line(first), headline) {
			headline = plain.Line(first)
		}
	}
	var out strings.Builder
	said := map[string]bool{sentence(headline): true}
	for _, section := range sections {
		if out.Len() > 4*budget { // past that, in any script, all is cut
			break
		}
		if len(section.Lines) > 1 || !repeats(plain.Line(section.Lines[0]), headline) {
			out.WriteString(unsaid(section, said))
		}
	}
	return headline, out.String()
}

// sentence removes what two spellings of one sentence may differ in.
func sentence(text string) string { return strings.ToLower(strings.TrimRight(text, ".…")) }

// extends reports whether text begins with title and says more.
func extends(text, title string) bool {
	return len(sentence(text)) > len(sentence(title)) && strings.HasPrefix(sentence(text), sentence(title))
}

// repeats reports whether text is the headline, or a clause of it.
func repeats(text, headline string) bool {
	const clause = 12 // characters; a shorter text may be there by chance
	return sentence(text) == sentence(headline) || len(text) >= clause && strings.Contains(sentence(headline), sentence(text))
}

// unsaid returns the lines of a section that are not in said, and adds them to it.
func unsaid(section events.Section, said map[string]bool) string {
	var lines []string
	for _, line := range section.Lines {
		if line = plain.Line(line); !said[sentence(line)] {
			said[sentence(line)] = true
			lines = append(lines, escapeText.Replace(line))
		}
	}
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return section.Name + ": " + lines[0] + "\n"
	}
	return section.Name + ":\n- " + strings.Join(lines, "\n- ") + "\n"
}

// warnings returns the reasons not to take the memory at its word.
func (it item) warnings() (lines string) {
	const longest = 200
	if lapsed := state.Lapsed(it.Record); lapsed != "" {
		lines += "No longer current: this " + it.Record.Category.Words() + " is marked " + lapsed + ".\n"
	}
	if it.unmerged != "" {
		lines += "May not hold here: " + it.branchRemark() + ".\n"
	}
	switch {
	case len(it.stale) == 0:
	case isInstruction(it.Memory): // anyone may have added a path, and it would pass for the user's words
		lines += "May be stale: a related file is gone or has changed.\n"
	default:
		lines += "May be stale: " + escapeText.Replace(plain.Clip(plain.Line(related.Describe(it.stale)), longest)) + ".\n"
	}
	return lines
}

func (it item) branchRemark() string {
	return "saved on branch " + oneLine(it.unmerged) + ", not merged"
}

// supersession names what the memory superseded last, and when. It is "" if there is nothing.
func (it item) supersession() string {
	if len(it.replaced) == 0 {
		return ""
	}
	old := it.replaced[0]
	what := `"` + oneLine(secrets.Record(old.Record).Title) + `"`
	if isInstruction(it.Memory) && !old.Own { // another's title would pass for the user's words
		what = "an earlier " + old.Record.Category.Words()
	}
	if others := len(it.replaced) - 1; others > 0 {
		what += " and " + plain.Count(others, "other", "others")
	}
	return what + " on " + old.RetiredAt().Time().Local().Format(time.DateOnly)
}

// date returns the day of a record's last change, or "" if that cannot be read.
func date(r *events.Record) string {
	t := updated(r)
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateOnly)
}

func oneLine(text string) string { return escapeText.Replace(plain.Line(text)) }

func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + escapeAttribute.Replace(value) + `"`
}

// cut shortens escaped lines to n characters, without splitting an escape.
func cut(lines string, n int) string {
	if length(lines) <= n {
		return lines
	}
	n -= length(ellipsis)
	for i, r := range lines {
		if n -= utf16.RuneLen(r); n >= 0 {
			continue
		}
		if amp := strings.LastIndexByte(lines[:i], '&'); amp > strings.LastIndexByte(lines[:i], ';') {
			i = amp
		}
		if i == 0 {
			return ""
		}
		return lines[:i] + ellipsis
	}
	return lines
}

// length counts as the host does, in UTF-16 code units.
func length(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
