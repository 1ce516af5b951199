package rank

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"daybook/events"
	"daybook/projections/state"
)

const (
	// numberedScore is what it adds to a record's words that a text gives its number. It makes the match sure.
	numberedScore = 8
	// mostNumbers tells a question about some records from a pasted list of them.
	mostNumbers = 5
)

// The patterns are built on first use, since every command pays for what a package does as it loads.
var numbering = sync.OnceValue(func() (p struct{ mention, digits, id *regexp.Regexp }) {
	p.mention = regexp.MustCompile(`(?i)(?:^|[^a-z])adrs?[-_ /]?(?:#|no\. |number )?(\d+(?:(?:, | and | or | & )\d+)*)|^\s*(0\d+)\s*$`)
	p.digits = regexp.MustCompile(`[1-9]\d*`)
	p.id = regexp.MustCompile(`(?:^|-)adr-?(?:[a-z]+-)?0*(\d+)(?:-|$)|^0*(\d+)(?:-|$)`)
	return p
})

// numbersIn returns the numbers of the decision records that a text names, as "ADR 8" and "ADR-0008" do.
// A number alone counts only with its zeros, since "2" more often answers a question.
func numbersIn(text string) (numbers []string) {
	if !strings.Contains(strings.ToLower(text), "adr") && !strings.HasPrefix(strings.TrimSpace(text), "0") {
		return nil // far faster than the pattern
	}
	for _, m := range numbering().mention.FindAllStringSubmatch(text, -1) {
		numbers = append(numbers, numbering().digits.FindAllString(m[1]+m[2], -1)...)
	}
	slices.Sort(numbers)
	if numbers = slices.Compact(numbers); len(numbers) > mostNumbers {
		return nil
	}
	return numbers
}

// isNumbered reports whether a decision record has one of the numbers: in a tag such as "adr-8", or in its id.
func isNumbered(r *events.Record, numbers []string) bool {
	if slices.ContainsFunc(numbers, func(number string) bool { return slices.Contains(r.Tags, "adr-"+number) }) {
		return true
	}
	if !slices.Contains(r.Tags, "adr") && !strings.HasPrefix(r.ID, "adr") {
		return false
	}
	m := numbering().id.FindStringSubmatch(r.ID)
	return m != nil && slices.Contains(numbers, m[1]+m[2])
}

// addNumbered puts forward the decision records that have one of the numbers.
func (r *Reading) addNumbered(s *state.State, numbers []string) {
	for m := range s.In(events.CategoryDecision) {
		if isNumbered(m.Record, numbers) {
			r.words[m.Key] += numberedScore
			r.candidates = append(r.candidates, m.Key)
		}
	}
}
