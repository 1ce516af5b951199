// Package triage decides, without a model, whether a stretch of conversation holds something to
// remember. It scores as claude-memory does, so that its thresholds keep their meaning.
package triage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"daybook/events"
	"daybook/internal/transcript"
)

const (
	nearby               = 4 // lines, within which a booster strengthens a cue
	maxPlain, maxBoosted = 3, 2
	maxScored            = 32 << 10 // bytes of one message; the rest was pasted

	// The cues are English and few, so enough talk in any language is worth a model's look: much of
	// it at once, and less of it before the chance is gone. A person has to have had a share in it.
	muchTalk, someTalk, humanShare = 6000, 300, 100
)

type rule struct {
	category                events.Category
	cues, boosters          []string
	plain, boosted, divisor float64
}

func phrases(list string) []string {
	return strings.Split(" "+strings.ReplaceAll(list, ",", " , ")+" ", ",")
}

var (
	rules = [...]rule{
		{events.CategoryDecision,
			phrases("decided,decide to,chose,chosen,selected,went with,go with,going with,picked,opted,settled on,switch to,switched to,switching to,let's use,we'll use,we will use,adopted"),
			phrases("because,due to,since,reason,rationale,over,instead of,rather than,so that"), 0.3, 0.5, 1.9},
		{events.CategoryRunbook,
			phrases("error,errors,exception,traceback,stack trace,failed,fails,failing,failure,crash,crashed,crashes"),
			phrases("fixed,fix,resolved,root cause,caused by,solution,workaround"), 0.2, 0.6, 1.8},
		{events.CategoryConstraint,
			phrases("limitation,limit,limited to,restricted,not supported,unsupported,does not support,doesn't support,quota,must not,cannot exceed"),
			phrases("discovered,found that,turns out,permanently,by design,api,vendor,provider,platform,upstream"), 0.3, 0.5, 1.9},
		{events.CategoryTechDebt,
			phrases("todo,deferred,defer,postpone,postponed,tech debt,technical debt,workaround,hack,shortcut,address later,fix later"),
			phrases("because,for now,temporary,temporarily,until,deadline"), 0.3, 0.5, 1.9},
		{events.CategoryPreference,
			phrases("always use,never use,prefer,convention,from now on,going forward"),
			phrases("agreed,established,consistently,consistent,rule,everywhere"), 0.35, 0.5, 2.05},
	}
	negators = strings.Fields("not never no haven't hasn't hadn't didn't don't doesn't won't can't cannot")
	code     = regexp.MustCompile("(?s)```.*?(```|$)|`[^`\n]*`")
)

// words returns a line in lower case, with one space before and after each word.
func words(line string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ReplaceAll(strings.ToLower(line), "’", "'"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\''
	}), " ") + " "
}

// has reports whether one of the phrases occurs in line, other than just after a negation.
func has(line string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		before, _, found := strings.Cut(line, phrase)
		before = strings.TrimSuffix(strings.TrimSuffix(before, " yet"), " been")
		return found && !slices.Contains(negators, before[strings.LastIndexByte(before, ' ')+1:])
	})
}

// Cued reports whether a message has a cue of any category.
func Cued(text string) bool {
	line := words(text[:min(len(text), maxScored)])
	return slices.ContainsFunc(rules[:], func(r rule) bool { return has(line, r.cues) })
}

// A Tally scores entries as they stream by, in constant space. It is a value, so a copy is a snapshot.
type Tally struct {
	cues          [len(rules)]count
	line          int
	human, spoken int // bytes
	stated        bool

	// Of the whole session, as far as it has been seen.
	tools           [10]string // as many kinds as can count
	calls, messages int
	correctable     bool // the person's last message stated something
}

type count struct {
	hits, boosted int
	booster       int             // the line of the latest one
	unboosted     [nearby + 1]int // lines of recent cues that a booster may yet reach
}

// Add takes in the next entry.
func (t *Tally) Add(e transcript.Entry) {
	if e.Kind == transcript.ToolUse {
		t.calls++
		if i := slices.IndexFunc(t.tools[:], func(name string) bool { return name == e.Tool || name == "" }); i >= 0 {
			t.tools[i] = e.Tool
		}
	}
	if !e.Spoken() {
		return
	}
	text := code.ReplaceAllString(e.Text[:min(len(e.Text), maxScored)], "")
	t.messages, t.spoken = t.messages+1, t.spoken+len(text)
	if e.Kind == transcript.Human {
		states := len(Statements(e.Text)) > 0 || t.correctable && MayCorrect(e.Text)
		t.human, t.stated, t.correctable = t.human+len(text), t.stated || states, states
	}
	for line := range strings.Lines(text) {
		if line = words(line); line != "  " {
			t.line++
			for i, r := range rules {
				t.cues[i].add(r, line, t.line)
			}
		}
	}
}

func (c *count) add(r rule, line string, at int) {
	if c.boosted >= maxBoosted && c.hits >= maxBoosted+maxPlain {
		return
	}
	if has(line, r.cues) {
		c.hits, c.unboosted[at%len(c.unboosted)] = c.hits+1, at
	}
	if has(line, r.boosters) {
		c.booster = at
	}
	for i, cue := range c.unboosted {
		if cue > 0 && c.booster > 0 && max(cue-c.booster, c.booster-cue) <= nearby {
			c.boosted, c.unboosted[i] = c.boosted+1, 0
		}
	}
}

// Next starts on the session's next stretch.
func (t *Tally) Next() {
	*t = Tally{tools: t.tools, calls: t.calls, messages: t.messages, correctable: t.correctable}
}

// Scores returns each category's score, from 0 to 1.
func (t *Tally) Scores() map[events.Category]float64 {
	scores := map[events.Category]float64{}
	for i, r := range rules {
		boosted := min(t.cues[i].boosted, maxBoosted)
		scores[r.category] = min(1, (float64(boosted)*r.boosted+float64(min(t.cues[i].hits-boosted, maxPlain))*r.plain)/r.divisor)
	}
	kinds := len(slices.DeleteFunc(slices.Clone(t.tools[:]), func(name string) bool { return name == "" }))
	scores[events.CategorySessionSummary] = min(1, float64(5*t.calls+10*kinds+2*t.messages)/100)
	return scores
}

// Empty reports whether nothing was said in this stretch.
func (t *Tally) Empty() bool { return t.spoken == 0 }

// Stated reports whether the person said something outright that is to be remembered, or may have corrected that.
func (t *Tally) Stated() bool { return t.stated }

// Substantial reports whether the stretch is more than small talk. The bar is lower at the last
// chance, where one cue with its booster is enough too.
func (t *Tally) Substantial(last bool) bool {
	if last && slices.ContainsFunc(t.cues[:], func(c count) bool { return c.boosted > 0 }) {
		return true
	}
	return t.spoken >= muchTalk && (last || t.human >= humanShare) || last && t.spoken >= someTalk && t.human >= humanShare
}
