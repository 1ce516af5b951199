package recall

import (
	"slices"
	"strings"
	"unicode"

	"daybook/events"
	"daybook/internal/recall/injected"
	"daybook/internal/secrets"
)

// Loaded is what the files say that a host gives the model by itself. Recall does not repeat it.
//
// It goes by the text, so a rule that two tools' files share is known in either, and one that has been moved
// out of a file into the memory is recalled. The zero Loaded is empty.
type Loaded struct {
	lines    map[string]bool
	sections map[section]bool
}

// A section is a heading in a file, as an imported item's source names it.
type section struct{ file, letters string }

func sectionOf(file, heading string) section {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) })
	return section{file, strings.Join(words, "")}
}

// Add adds a file, by its path from the top of the worktree.
func (l *Loaded) Add(file, text string) {
	if l.lines == nil {
		l.lines, l.sections = map[string]bool{}, map[section]bool{}
	}
	for line := range strings.Lines(text) {
		l.lines[wordsOf(line)] = true
		if strings.HasPrefix(line, "#") {
			l.sections[sectionOf(file, line)] = true
		}
	}
}

var emphasis = strings.NewReplacer("*", "", "`", "", `\`, "")

// wordsOf returns a line without its Markdown, letter case and final punctuation.
func wordsOf(line string) string {
	return strings.Trim(strings.Join(strings.Fields(strings.ToLower(emphasis.Replace(line))), " "), " #>+-.:")
}

// leaveOut returns an offer without the memories that the model has from the host. A rule in the user's own
// words may still stop a command, as one from the briefing does.
func (l Loaded) leaveOut(found offer) offer {
	if len(l.lines) == 0 {
		return found
	}
	found.items = slices.DeleteFunc(found.items, func(it item) bool {
		return l.has(it.Memory) && (it.form != injected.Refusal || !it.Own)
	})
	found.index = slices.DeleteFunc(found.index, l.has)
	return found
}

// has reports whether the files have each line of what a rule asks for, or of all that another imported memory says.
// They also have the copy of a section that is still there, however that has changed: the file is the newer.
func (l Loaded) has(m *events.Memory) bool {
	file, heading, isSection := strings.Cut(m.Notes.Source, "#")
	if isSection && m.Origin.Author.Kind == events.ActorImport && l.sections[sectionOf(file, heading)] {
		return true
	}
	text := m.Record.Statement()
	if text == "" && m.Notes.Source != "" {
		for _, section := range m.Record.Sections() {
			if !section.Fixed {
				text += strings.Join(section.Lines, "\n") + "\n"
			}
		}
	}
	found := false
	for line := range strings.Lines(text) {
		switch words := wordsOf(line); {
		case words == "", strings.Contains(line, secrets.Mask): // the file has the secret in its place
		case l.lines[words]:
			found = true
		default:
			return false
		}
	}
	return found
}
