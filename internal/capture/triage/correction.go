package triage

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// retraction matches the words that say outright that something earlier no longer holds.
	retraction = regexp.MustCompile(`(?i)\b(?:wrong|incorrect|correction|typo|i meant|misspoke|my (?:bad|mistake)|(?:scratch|forget) that|` +
		`instead|no longer|any ?more|changed|moved)\b|, not \S`)
	// hesitation matches those that may only mean a second thought.
	hesitation = regexp.MustCompile(`(?i)\b(?:sorry|actually|oops|wait)\b|(?m:^no\b)`)
	denial     = regexp.MustCompile(`(?i)^(?:(?:sorry|oops|wait|no|actually)\W+)*(?:(?:that|this)(?: was| is|['’]s) (?:wrong|incorrect)|scratch that|my (?:bad|mistake))\W*$`)
	addition   = regexp.MustCompile(`(?i)\b(?:also|too|as well|another|in addition)\b`)

	// aside matches the parts of a fact that differ between two ways of saying it.
	aside = regexp.MustCompile(`(?i)^(?:from now on|going forward|i meant(?: that)?|(?:we|i)(?:['’]ve| have)? (?:decided(?: to)?|chose|settled on|went with))|` +
		`\b(?:because|instead)\b.*|, not .*|\b(?:the|a|an|now|actually)\b`)
	meant  = regexp.MustCompile(`(?i)^i meant(?: that)?,? `)
	number = regexp.MustCompile(`\d+(?:[.:]\d+)*`)
	// newNumber matches a correction that gives nothing but the right number, and perhaps what it counts.
	newNumber = regexp.MustCompile(`(?i)^(?:i meant|it['’]?s|it is|(?:it )?should be|make (?:that|it))(?: actually)? (?:[a-z]+ )?(\d+(?:[.:]\d+)*)(?:, not [\d.:]+)?[.!]?$`)
)

// MayCorrect reports whether a person's message may take back something said before.
func MayCorrect(text string) bool {
	return !pasted(text) && (retraction.MatchString(text) || hesitation.MatchString(text))
}

// OnlyDenies reports whether a message says that something was wrong, and leaves what is right to the next one.
func OnlyDenies(text string) bool { return denial.MatchString(text) }

// Replacement returns the sentence of a message that replaces an earlier fact, and whether there is one.
// A fact is recent if it was stated in the person's last message.
//
// Two facts can resemble each other and both be true, so the two must differ in one place only. For a fact that is not
// recent, the sentence has to be a statement in its own right. One that is not has no Category.
func Replacement(text, earlier string, recent bool) (s Statement, ok bool) {
	all := sentences(text)
	for i, said := range all {
		around := strings.Join(all[max(0, i-1):min(len(all), i+2)], " ")
		statement, stated := statementIn(said, true)
		fact := statement.Fact
		if !stated {
			fact = opening.ReplaceAllString(said, "")
		}
		switch right := newNumber.FindStringSubmatch(fact); {
		case !MayCorrect(around), addition.MatchString(said), !stated && !recent:
		case right != nil && len(number.FindAllString(earlier, 2)) == 1:
			return Statement{Category: statement.Category, Sentence: said, Fact: number.ReplaceAllString(earlier, right[1])}, true
		case !stated && plainRule(earlier) != "": // a request for now is no new rule
		case revises(earlier, fact, recent, retraction.MatchString(around)):
			return Statement{Category: statement.Category, Sentence: said, Fact: meant.ReplaceAllString(fact, "")}, true
		}
	}
	return s, false
}

// revises reports whether a fact is an earlier one with one part changed. The less outright the correction
// and the older the fact, the more the two must have in common.
func revises(earlier, fact string, recent, outright bool) bool {
	was, is := gist(earlier), gist(fact)
	shorter, start, end := min(len(was), len(is)), 0, 0
	for start < shorter && was[start] == is[start] {
		start++
	}
	for start+end < shorter && was[len(was)-1-end] == is[len(is)-1-end] {
		end++
	}
	before, after := was[start:len(was)-end], is[start:len(is)-end]
	twoPlaces := slices.ContainsFunc(before, func(word string) bool { return slices.Contains(after, word) })
	numeric := len(before) == 1 && len(after) == 1 && number.MatchString(before[0]) && number.MatchString(after[0])
	kept := start + end
	switch {
	case kept == 0, 2*kept < shorter, twoPlaces, len(before) == 0, len(after) == 0:
		return false
	case numeric && start > 0:
		return outright || recent
	case recent:
		return outright || start > 0
	}
	return outright && start > 0 && kept >= 3
}

// gist returns the words of a fact that say what it is.
func gist(fact string) []string {
	fields := strings.Fields(strings.ToLower(aside.ReplaceAllString(fact, "")))
	for i, field := range fields {
		fields[i] = strings.Trim(field, ".,;:!\"'`")
	}
	return slices.DeleteFunc(fields, func(field string) bool { return field == "" })
}
