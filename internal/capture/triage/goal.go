package triage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	greeting = regexp.MustCompile(`(?i)^(?:(?:hi|hello|hey|yo|good (?:morning|afternoon|evening)|ok|okay|so|thanks)(?: there| claude| again)?[,!.:\s]+)+`)
	// planLabel matches the words with which a heading says only that a plan follows.
	planLabel = regexp.MustCompile(`(?i)^(?:implementation )?plan(?::|\s[-–—]|$)\s*|(?:\s[-–—:])?\s(?:implementation )?plan$`)
	// listOpening matches the end of a sentence that is none, but the start of a list.
	listOpening = regexp.MustCompile(`:(?: 1\.)?$`)
	link        = regexp.MustCompile(`https?://\S+`)
	// handover matches a line that only points to what follows it.
	handover = regexp.MustCompile(`(?i)^(?:please )?(?:implement|execute|follow|do|here is|here's) (?:the following|this|the|my)(?: plan)?(?::\s*|\.?$)`)
)

// filler are the words of which a message needs more to name a task.
var filler = strings.Fields(`hi hello hey yo there claude good morning afternoon evening ok okay yes yeah yep no sure thanks thank you
	please go on ahead continue proceed resume keep going do it this that both test testing ping warmup are how what's up can help me i
	have a quick question now next again and let's start context summary overview goal problem background`)

// Goal returns the task that a person's message names, or "" if it names none, as a greeting does. Of a pasted plan that
// is its first telling line.
func Goal(text string) string {
	text = greeting.ReplaceAllString(strings.TrimSpace(fenced.ReplaceAllString(text[:min(len(text), maxScored)], "")), "")
	first, rest, _ := strings.Cut(text, "\n")
	if first = strings.TrimSpace(first); !handover.MatchString(first) && !heading.MatchString(first) {
		if namesTask(text) {
			return text
		}
		return ""
	}
	for line := range strings.Lines(handover.ReplaceAllString(first, "") + "\n" + rest) {
		if line = planLabel.ReplaceAllString(strings.Trim(line, "#* \t\r\n"), ""); namesTask(line) {
			return line
		}
	}
	return ""
}

func namesTask(text string) bool {
	const shortest = 6 // bytes of telling words
	telling := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(link.ReplaceAllString(text, "")), func(r rune) bool { return !unicode.IsLetter(r) && r != '\'' }) {
		if !slices.Contains(filler, word) {
			telling += len(word)
		}
	}
	return telling >= shortest
}

// Headline returns the first sentence of a goal, or all of it if that sentence says little.
func Headline(goal string) string {
	const shortest = 30
	if first := strings.TrimSpace(sentence.FindString(goal)); len(first) >= shortest && !listOpening.MatchString(first) && namesTask(first) {
		return first
	}
	return goal
}
