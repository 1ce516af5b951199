package adr

import (
	"slices"
	"strings"
	"unicode"
)

// statuses are a decision's, each with the words for it. A later one overrides an earlier one, since
// records add a line for each change, above or below the others.
var statuses = []struct{ status, words string }{
	{"proposed", "proposed proposal draft pending open review in under rfc"},
	{"accepted", "accepted approved adopted agreed decided active final done implemented amended partly partially"},
	{"deprecated", "deprecated obsolete retired rejected declined withdrawn abandoned reverted"},
	{"superseded", "superseded superceded replaced"},
}

// statusOf goes by the first word of each clause, so "Supersedes 3" and "Partly superseded by 7" end
// nothing. A record that gives no status, as MADR allows, is accepted.
func statusOf(text string) (status string, known bool) {
	if text == "" {
		return "accepted", true
	}
	best := -1
	for clause := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n,;.→", r) }) {
		if words := wordsOf(withoutStrikethrough(clause)); len(words) > 0 {
			for i, s := range statuses {
				if slices.Contains(strings.Fields(s.words), words[0]) {
					best = max(best, i)
				}
			}
		}
	}
	return statuses[max(best, 0)].status, best >= 0
}

// withoutStrikethrough drops what is ~~struck out~~.
func withoutStrikethrough(text string) string {
	before, rest, _ := strings.Cut(text, "~~")
	_, after, _ := strings.Cut(rest, "~~")
	return before + after
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
