package adr

import (
	"strings"
	"time"
	"unicode"

	"daybook/tools/importers/internal/markdown"
)

// A claim is a clause that says how the record itself stands.
type claim struct {
	standing standing // a status, or amended
	loose    bool     // the clause goes on, so its first word may be an adjective
	date     string   // as it is written
	time     time.Time
}

var (
	// struckOut also covers code.
	struckOut   = pattern(`(?is)~~.*?~~|\x60{3}\w+\n.*?\x60{3}|<(?:del|s|strike)>.*?</(?:del|s|strike)>`)
	tag         = pattern(`</?[a-zA-Z]+(?:[ /][^<>]*)?>|:[a-z_]+:`)
	namedLink   = pattern(`(\pL[ :*_]*)\[(?:[^\[\]]|\[[^\[\]]*\])*\]\([^()]*\)|(\pL[ :*_]*)https?://\S+`)
	sentenceEnd = pattern(`[.!;](?:\s|$)|[。；]`)
	clauseEnd   = pattern(`[,，、|/()（）→⇒—–]|[-=]+>|\s-+\s|\s(?:and|but|then|und|et|y)\s`)
)

// claimsIn returns what a text says of its record, in order. It passes over remarks, such as "Supersedes 3"
// and "Rejected alternatives are listed below".
func claimsIn(text string) (claims []claim) {
	text = tag().ReplaceAllString(struckOut().ReplaceAllString(text[:min(len(text), longestStatus)], ""), " ")
	for n, line := range unwrapped(text) {
		line = markdown.Words(namedLink().ReplaceAllString(line, "$1$2 0")) // another record's title says nothing of this one
		line, dates := withoutDates(line)
		before := len(claims)
		for _, sentence := range sentenceEnd().Split(line, -1) {
			claims = appendClaims(claims, sentence, n == 0)
		}
		if len(claims)-before == len(dates) || len(claims)-before == 1 && len(dates) > 0 {
			for i := range claims[before:] {
				claims[before+i].date = dates[i]
				claims[before+i].time, _ = parseDate(dates[i])
			}
		}
	}
	return claims
}

// unwrapped returns the lines of a text, with each sentence on one.
func unwrapped(text string) (lines []string) {
	const fewestWords = 5 // in a line that was too long
	wrapped := false
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSpace(line)
		awaitsName := len(lines) > 0 && strings.HasSuffix(lines[len(lines)-1], " by")
		if wrapped && strings.IndexFunc(line, unicode.IsLower) == 0 || awaitsName {
			lines[len(lines)-1] += " " + line
		} else {
			lines = append(lines, line)
		}
		wrapped = len(strings.Fields(line)) >= fewestWords && len(lines[len(lines)-1]) < longestStatus
	}
	return lines
}

// appendClaims reads a sentence, which may be on the first line of its text.
func appendClaims(claims []claim, sentence string, first bool) []claim {
	aboutOther := false
	for _, clause := range clauseEnd().Split(strings.ReplaceAll(sentence, "N/A", "none"), -1) {
		s, rest := standingOf(clause)
		next, name := roles.start(rest)
		alone := len(rest) == 0 || next == agent || next == connector
		switch {
		case s == unsaid, next == agent && isNobody(name) && (len(claims) > 0 || s == accepted || !first):
			continue
		case s == replaces, s == refers, s == replaced && !alone:
			aboutOther = true
			continue
		case aboutOther && (s != superseded || next != agent):
			continue
		case len(claims) > 0 && !alone, s == underway && (len(claims) > 0 || !first):
			continue
		case s == underway:
			s = accepted
		case s == replaced:
			s = superseded
		}
		if (s == superseded || s == deprecated) && inPart().MatchString(sentence) {
			s = amended
		}
		claims = append(claims, claim{standing: s, loose: !alone})
	}
	return claims
}

// standingOf returns the standing that a clause begins with, and the words after it.
func standingOf(clause string) (standing, []string) {
	switch {
	case replacing().MatchString(clause):
		return replaces, nil
	case replacedBy().MatchString(clause):
		return superseded, nil
	}
	words := wordsOf(tense().ReplaceAllString(strings.TrimSpace(clause), "$1"))
	for {
		s, rest := standings.start(words)
		if s != unsaid {
			return s, rest
		}
		var first role
		if first, words = roles.start(words); first != filler {
			return unsaid, nil
		}
	}
}

// isNobody reports whether words name no record or person, as in "Superseded by: none".
func isNobody(words []string) bool {
	first, _ := roles.start(words)
	return len(words) == 0 || first == nobody || words[0] == "this"
}
