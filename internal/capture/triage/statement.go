package triage

import (
	"regexp"
	"strings"

	"daybook/events"
)

// A Statement is a sentence in which a person asks outright for something to be remembered.
type Statement struct {
	Category events.Category
	Sentence string // as it was said
	Fact     string // the same, without a leading "remember that"
}

const lead = `(?i)^(?:(?:ok|okay|so|also|and|please|btw|actually)[, ]+)*`

var (
	// A sentence starts after a list's bullet, and does not end at an abbreviation.
	sentence = regexp.MustCompile(`(?im)(?:^\s*[-*•]\s+)?(\S(?:\b(?:e\.g|i\.e|vs|cf|approx|incl)\.|.)*?(?:[.!?]+(?:\s|$)|$))`)
	memoir   = regexp.MustCompile(`(?i)^(?:one )?(?:time (?:we|i|you)|\w+ (?:when|where)) `) // "remember that time when"
	fenced   = regexp.MustCompile("(?ms)```.*?(```|\\z)|^\\s*>.*?$")
	remember = regexp.MustCompile(lead + `(?:remember|keep in mind)(?: that | this: |: )(\S+ \S+ .+)`)
	habit    = regexp.MustCompile(lead + `(?:from now on|going forward)[,:]? \S+ \S+`)
	decided  = regexp.MustCompile(lead + `(?:we|i)(?:['’]ve| have)? (?:decided|chose|settled on|went with) .+ because \S+`)
	limit    = regexp.MustCompile(`(?i)\b(limit|limited|at most|cannot|can't|must|only|quota|maximum)\b`)
	taste    = regexp.MustCompile(`(?i)\b(prefer|always|never|convention)\b`)
)

// Statements finds them in a person's message. Questions, quotations and code hold none.
func Statements(text string) (found []Statement) {
	const longest = 600
	for _, match := range sentence.FindAllStringSubmatch(fenced.ReplaceAllString(text[:min(len(text), maxScored)], ""), -1) {
		s := strings.TrimSpace(match[1])
		fact, category := s, events.CategoryDecision
		asked := remember.FindStringSubmatch(s)
		if asked != nil {
			fact = asked[1]
		}
		switch {
		case len(s) > longest, strings.Contains(s[max(0, len(s)-2):], "?"), strings.HasSuffix(s, ":"), memoir.MatchString(fact):
			continue
		case decided.MatchString(fact):
		case habit.MatchString(fact), asked != nil && taste.MatchString(fact):
			category = events.CategoryPreference
		case asked == nil:
			continue
		case limit.MatchString(fact):
			category = events.CategoryConstraint
		}
		found = append(found, Statement{category, s, fact})
	}
	return found
}
