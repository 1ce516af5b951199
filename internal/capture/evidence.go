package capture

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/transcript"
)

// shortestQuote is the length in bytes below which a quote proves nothing.
const shortestQuote = 8

var spelling = strings.NewReplacer("&lt;", "<", "’", "'", "“", `"`, "”", `"`, "`", "", "*", "")

// fold removes what a faithful quote may differ in.
func fold(text string) string {
	return strings.TrimRight(plain.Line(strings.ToLower(spelling.Replace(norm.NFC.String(text)))), ".")
}

// holds reports whether a text has a quote that is long enough to prove something.
func holds(text, quote string) bool {
	quote = fold(quote)
	return len(quote) >= shortestQuote && strings.Contains(fold(text), quote)
}

// has reports whether a quote of any length is in one of the turns.
func (x *excerpt) has(quote string) bool {
	quote = fold(quote)
	return slices.ContainsFunc(x.turns, func(t turn) bool { return strings.Contains(fold(t.text), quote) })
}

// said returns who said a quote. One too short to prove anything is nobody's.
func (x *excerpt) said(quote string) (human, assistant bool) {
	quote = fold(quote)
	for _, t := range x.turns {
		if len(quote) >= shortestQuote && strings.Contains(fold(t.text), quote) {
			human, assistant = human || t.human, assistant || !t.human
		}
	}
	return human, assistant
}

// saidByPerson reports whether a draft is a rule that the person stated: they said every quote, and the
// quotes have at least half of the rule's words. Agreeing to the assistant's rule is not stating it.
func (x *excerpt) saidByPerson(d *events.Draft) bool {
	const stem = 4 // letters; shorter words say too little, and longer ones may be inflected
	byAssistant := func(quote string) bool {
		human, _ := x.said(quote)
		return !human
	}
	if d.Record == nil || slices.ContainsFunc(d.Proposal.Evidence, byAssistant) {
		return false
	}
	quotes := fold(strings.Join(d.Proposal.Evidence, " "))
	var words, quoted int
	for word := range strings.FieldsSeq(fold(d.Record.Statement())) {
		if letters := []rune(word); len(letters) >= stem {
			words++
			if strings.Contains(quotes, string(letters[:stem])) {
				quoted++
			}
		}
	}
	return quoted > 0 && 2*quoted >= words
}

// quotable returns the turns that a draft may quote: those of the stretch and, for a summary, of the recap.
func (j *job) quotable(summary bool) *excerpt {
	if summary {
		return &excerpt{turns: slices.Concat(j.recap.turns, j.turns)}
	}
	return j.excerpt
}

func (j *job) inCommit(quote string) bool {
	return slices.ContainsFunc(j.commitsShown(), func(message string) bool { return holds(message, quote) })
}

// supported reports whether every quote is from what the drafter was shown, and a preference has one of the person.
func (j *job) supported(quotes []string, category events.Category) bool {
	summary := category == events.CategorySessionSummary
	x, enough := j.quotable(summary), summary
	for _, quote := range quotes {
		lesson := j.inLesson(quote)
		if !x.has(quote) && !lesson && (!summary || !j.inCommit(quote)) {
			return false
		}
		human, assistant := x.said(quote)
		enough = enough || human || (assistant || lesson) && category != events.CategoryPreference
	}
	return enough
}

// holdEchoes holds the drafts that rest only on a tool's or a hook's output, shown as a lesson or repeated by
// the assistant, since anyone may have written that. It also holds those for which the transcript can no longer tell.
func (j *job) holdEchoes(ctx context.Context) {
	own := map[*events.Draft][]string{} // the assistant's quotes that have not been found elsewhere yet
	from := j.stretch.From
	for i := range j.result.Drafts {
		d := &j.result.Drafts[i]
		x := j.quotable(isSummary(d))
		trusted := func(quote string) bool { // git repeats a commit's message, which stays the assistant's own
			human, _ := x.said(quote)
			return human || isSummary(d) && j.inCommit(quote)
		}
		if len(d.Proposal.Evidence) == 0 || slices.ContainsFunc(d.Proposal.Evidence, trusted) {
			continue
		}
		quotes := slices.DeleteFunc(slices.Clone(d.Proposal.Evidence), j.inLesson)
		byAssistant := func(quote string) bool {
			_, assistant := x.said(quote)
			return assistant
		}
		if len(quotes) < len(d.Proposal.Evidence) && !slices.ContainsFunc(quotes, byAssistant) {
			d.Proposal.Doubt = "it rests only on a command and its error"
			continue
		}
		own[d] = quotes
		if slices.ContainsFunc(quotes, func(quote string) bool { return !j.has(quote) }) { // so it is from the recap
			from = 0
		}
	}
	_, err := transcript.Read(ctx, j.host(), j.stretch.Transcript, from, j.stretch.To, func(e transcript.Entry) bool {
		if e.Kind == transcript.ToolResult || e.Kind == transcript.Hook {
			text := fold(e.Text)
			for d, quotes := range own {
				own[d] = slices.DeleteFunc(quotes, func(quote string) bool { return strings.Contains(text, fold(quote)) })
				if len(own[d]) == 0 {
					d.Proposal.Doubt = "its quotes repeat a tool's or a hook's output"
					delete(own, d)
				}
			}
		}
		return len(own) > 0
	})
	if err != nil {
		for d := range own {
			d.Proposal.Doubt = "its quotes could not be compared with the tools' output"
		}
	}
}
