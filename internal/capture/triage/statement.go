package triage

import (
	"regexp"
	"strings"

	"daybook/events"
)

// A Statement is a sentence in which a person lays down a rule, or asks outright for something to be remembered.
type Statement struct {
	Category events.Category
	Sentence string // as it was said
	Fact     string // the same, without a leading "remember that"
}

// lead matches the words that may open a sentence and are no part of what it states.
const lead = `(?i)^(?:(?:ok|okay|so|also|and|but|please|pls|btw|actually|oh|hey|sorry|oops|(?:no )?wait|correction|important|note|rule|one more thing)[,:!]? +|` +
	`(?:no|yes|yeah|thanks|(?:that|this)(?: was| is|['’]s) (?:wrong|incorrect)|scratch that|my (?:bad|mistake))(?:[,:;]| [-–—]) +)*`

var (
	// A sentence starts after a list's bullet, and does not end at an abbreviation.
	sentence = regexp.MustCompile(`(?im)(?:^\s*[-*•]\s+)?(\S(?:\b(?:e\.g|i\.e|vs|cf|approx|incl)\.|.)*?(?:[.!?]+(?:\s|$)|$))`)
	opening  = regexp.MustCompile(lead)
	memoir   = regexp.MustCompile(`(?i)^(?:one )?(?:time (?:we|i|you)|\w+ (?:when|where)) `) // "remember that time when"
	fenced   = regexp.MustCompile("(?ms)```.*?(```|\\z)|^\\s*>.*?$")
	remember = regexp.MustCompile(lead + `(?:remember|keep in mind)(?: that | this: |: )(\S+ \S+ .+)`)
	habit    = regexp.MustCompile(lead + `(?:(?:from now on|going forward)[,:]?|in (?:the )?future,? (?:please|always|never|don['’]?t|do not)) \S+ \S+`)
	decided  = regexp.MustCompile(lead + `(?:we|i)(?:['’]ve| have)? (?:decided|chose|settled on|went with) .+ because \S+`)
	limit    = regexp.MustCompile(`(?i)\b(limit|limited|at most|cannot|can't|must|only|quota|maximum)\b`)
	taste    = regexp.MustCompile(`(?i)\b(prefer|always|never|convention)\b`)
)

// sentences returns those of a person's message that assert something. Questions, quotations and code do not.
func sentences(text string) (found []string) {
	const longest = 600
	for _, match := range sentence.FindAllStringSubmatch(fenced.ReplaceAllString(text[:min(len(text), maxScored)], ""), -1) {
		s := strings.TrimSpace(match[1])
		if len(s) <= longest && !strings.Contains(s[max(0, len(s)-2):], "?") && !strings.HasSuffix(s, ":") {
			found = append(found, s)
		}
	}
	return found
}

// Statements finds them in a person's message.
func Statements(text string) (found []Statement) {
	typed := !pasted(text)
	for _, s := range sentences(text) {
		if statement, ok := statementIn(s, typed); ok {
			found = append(found, statement)
		}
	}
	return found
}

// statementIn returns what a sentence states. A plain rule counts only if it was typed, since plans and logs are full
// of sentences that look like one.
func statementIn(s string, typed bool) (statement Statement, ok bool) {
	const longestAside = 160 // "keep in mind" before more than this is context for the task at hand
	fact, category := opening.ReplaceAllString(s, ""), events.CategoryDecision
	asked := remember.FindStringSubmatch(s)
	if asked != nil {
		fact = asked[1]
	}
	switch rule := plainRule(fact); {
	case memoir.MatchString(fact), len(s) > longestAside && strings.Contains(strings.ToLower(s), "keep in mind"):
		return statement, false
	case decided.MatchString(fact):
	case habit.MatchString(fact), asked != nil && taste.MatchString(fact):
		category = events.CategoryPreference
	case typed && rule != "":
		fact, category = rule, events.CategoryPreference
	case asked == nil:
		return statement, false
	case limit.MatchString(fact):
		category = events.CategoryConstraint
	}
	return Statement{category, s, fact}, true
}
