package adr

import (
	"slices"
	"strings"
)

var (
	comment  = pattern(`(?ms)<!--.*?(?:-->|\z)|\{/\*.*?\*/\}|^\s*\[(?://|comment|_)\]:[^\n]*`)
	unticked = pattern(`(?:\[\s*\]|\( \)|[☐⬜□])[^\n\[☐⬜□☑☒✅■]*(?:\[[^\]\n]{2,}\][^\n\[☐⬜□☑☒✅■]*)*`)
	ticked   = pattern(`(?:[-*+] )?(?:\[ ?[xX*✓✔] ?\]|\([xX]\)|[☑☒■])\s*`)
	aside    = pattern(`[(（][^()（）]*[)）]`)
	// prompt is how a template asks for a choice.
	prompt    = pattern(`(?i)^\W*(?:(?:pick|choose|select)\b[^:]*|one of|options|(?:possible|valid|allowed)\b[^:]*|e\.g\.)[:,]`)
	separator = pattern(`[|｜/,、·]|\s(?:or|oder|ou|o)\s`)
)

func withoutComments(text string) string {
	if !strings.Contains(text, "<!--") && !strings.Contains(text, "]:") && !strings.Contains(text, "{/*") {
		return text // far faster than the pattern
	}
	return comment().ReplaceAllString(text, "")
}

// chosenIn returns a status text without what its template left there: comments, boxes that are not ticked,
// and lists of the possible statuses. Of such a list it keeps the one entry that stands out, if there is one.
func chosenIn(text string) string {
	text = withoutComments(text)
	if rows := cellsOf(text); len(rows) == 2 && !slices.ContainsFunc(rows[0], func(cell string) bool { return !isStatus(cell) }) {
		text = markedColumns(rows[0], rows[1])
	}
	text = unticked().ReplaceAllString(text, "")
	var ticks int
	text = ticked().ReplaceAllStringFunc(text, func(string) string {
		ticks++
		if ticks > 1 { // each step so far is ticked
			return "→ "
		}
		return ""
	})
	text = aside().ReplaceAllStringFunc(text, func(remark string) string {
		if _, isMenu := pick(separator().Split(remark, -1), 2); isMenu || prompt().MatchString(remark) {
			return ""
		}
		return remark
	})
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if choice, isMenu := pick(separator().Split(line, -1), fewestChoices(line)); isMenu {
			line = choice
		}
		if strings.Trim(line, "-+*_()[]{}| ") != "" && !prompt().MatchString(line) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	if choice, isMenu := pick(lines, fewestChoices(strings.Join(lines, ","))); isMenu {
		return choice
	}
	return strings.Join(lines, "\n")
}

// fewestChoices returns how many statuses make a text a menu. With commas, or the number of a successor, a few
// of them are more likely a history.
func fewestChoices(text string) int {
	fewest := 2
	for _, signs := range []string{",", "123456789"} {
		if strings.ContainsAny(text, signs) {
			fewest++
		}
	}
	return fewest
}

// markedColumns reads a table that has a column for each status, and a mark or a date under those that apply.
func markedColumns(statuses, marks []string) string {
	var lines []string
	for i, mark := range marks[:min(len(marks), len(statuses))] {
		if _, dates := withoutDates(mark); strings.Trim(mark, "-–—[] ☐⬜") != "" {
			lines = append(lines, statuses[i]+" "+strings.Join(dates, " "))
		}
	}
	return strings.Join(lines, " →\n")
}

// pick reports whether entries are a menu of at least fewest statuses, and returns the one that stands out.
// Entries with dates or arrows are a history.
func pick(entries []string, fewest int) (choice string, isMenu bool) {
	seen := map[standing]bool{}
	var marked, plain []string
	for _, entry := range entries {
		entry = strings.TrimPrefix(strings.TrimSpace(entry), "* ")
		if _, dates := withoutDates(entry); len(dates) > 0 || strings.Contains(entry, "→") || strings.Contains(entry, "->") {
			return "", false
		}
		s, _ := standingOf(entry)
		if s == replaced {
			s = superseded
		}
		if s == unsaid || s > superseded {
			continue
		}
		seen[s] = true
		switch {
		case strings.Contains(entry, "~~"):
		case strings.ContainsAny(entry, "*_`✅✔←"):
			marked = append(marked, entry)
		default:
			plain = append(plain, entry)
		}
	}
	switch {
	case len(seen) < fewest:
		return "", false
	case len(marked) == 1:
		return marked[0], true
	case len(marked) == 0 && len(plain) == 1: // the others are struck out
		return plain[0], true
	}
	return "", true
}
