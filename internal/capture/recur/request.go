package recur

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/projections/search"
)

// A Habit is a request or correction that the person has made in several sessions.
type Habit struct {
	Text     string // as it was said in this stretch
	Sessions int
	Proposed bool // a draft has rested on it before
}

// Rule returns the habit as an instruction, or "" if it takes a model to tell whether it is one.
func (h Habit) Rule() string {
	if r, _ := parseRequest(h.Text); imperative.MatchString(r.subject) {
		return afterthought.ReplaceAllString(courtesy.ReplaceAllString(r.text, ""), "")
	}
	return ""
}

// A request is a clause in which the person may ask for something.
type request struct {
	text    string // as it was said
	subject string // the same without courtesy or contrast, for comparing
	negated bool
}

var (
	pasted   = regexp.MustCompile("(?ms)```.*?(```|\\z)|^(\\s*>|\\s{2}|\\t).*?$")
	sentence = regexp.MustCompile(`[^\n]*?(?:[.!?]+(?:\s|$)|[。！？\n]|$)`)
	clause   = regexp.MustCompile(`(?i)[,;]\s|[，、；]|\s(?:-|and|then|but)\s`)

	// courtesy is what may stand before a request without changing it.
	courtesy = regexp.MustCompile(`(?i)^(?:(?:[-*•]|\d+[.)])\s|(?:ok|okay|yes|yeah|so|now|also|and|but|or|then|again|just|please|let['’]?s|` +
		`(?:can|could|would|will) (?:you|we)|i (?:want|need|told) you to|you|we|should|must|need to|have to|` +
		`(?:don['’]t forget|forgot|remember|make sure|be sure)(?: to)?)\b[ ,:]*)+`)
	// afterthought is the same at a request's end.
	afterthought = regexp.MustCompile(`(?i)(?: (?:please|too|again|now|as well))+$`)
	reminder     = regexp.MustCompile(`(?i)\bforg[eo]t\b`)
	// imperative opens a clause that says how work is to be done.
	imperative = regexp.MustCompile(`(?i)^(?:add|always|ask|avoid|bump|create|delete|do not|document|don['’]?t|format|include|keep|mention|never|open|` +
		`prefer|put|rebase|regenerate|remove|rename|reply|respond|run|sign|sort|squash|stop|test|update|use|write)\s`)
	// remark marks a question or a statement.
	remark = regexp.MustCompile(`(?i)^(?:what|why|how|when|where|which|who|does|did|do (?:you|we|i)|has|have|had|any|i|it|this|that|these|there|here|` +
		`the|a|an|they|if|because|for|in|on|to|more|some|\w+[^e]ed)\b|\b(?:is|are|was|were|will)\b`)
	// output has what people paste, and do not type in a request.
	output   = regexp.MustCompile(`://|\s/\S+/|[{}<>|=$│]`)
	negation = regexp.MustCompile(`(?i)^(?:do not|not|no|never|stop|avoid|dont|\w+n['’]t)\b|\bwithout\b`)
	// contrast is the end of a correction, which names what was wrong.
	contrast = regexp.MustCompile(`(?i)^(\S+\s.*?)\s(?:not|instead of|rather than)\s.*`)

	// steering are the words with which people move any work along. A request needs another.
	steering = regexp.MustCompile(`(?i)\b(?:commit|push|pull|merge|continue|proceed|go|ahead|fix|address|implement|try|retry|run|check|double|look|take|` +
		`see|help|explain|think|ultrathink|make|sense|sounds?|looks|good|great|fine|right|sure|changes?|issues?|option|plan|following|next|move|back|work|main|branch|latest|get|up|conflicts?|start|session)\b`)
)

// requestsIn returns the requests in a person's message.
func requestsIn(message string) (found []request) {
	const most = 8
	for _, s := range sentence.FindAllString(typed(message), -1) {
		if output.MatchString(s) {
			continue
		}
		for _, text := range clause.Split(s, -1) {
			if r, ok := parseRequest(text); ok && len(found) < most {
				found = append(found, r)
			}
		}
	}
	return found
}

// typed returns the lines of a message that were probably not pasted. In a long one those are the first and the last.
func typed(message string) string {
	const longest = 600 // bytes
	if len(message) > longest {
		first, _, _ := strings.Cut(message, "\n")
		last := message[strings.LastIndexByte(message, '\n')+1:]
		tooLong := func(line string) bool { return len(line) > longest }
		message = strings.Join(slices.DeleteFunc([]string{first, last}, tooLong), "\n")
	}
	return pasted.ReplaceAllString(message, "")
}

// parseRequest reports whether a clause may be a request. Only English ones can be told by their first word,
// so any other counts that is not a remark, and has more to it than a label such as "Medium severity".
func parseRequest(text string) (r request, ok bool) {
	const mostWords = 10
	r.text = strings.TrimRight(strings.TrimSpace(text), ".!?,。！？")
	r.subject = contrast.ReplaceAllString(courtesy.ReplaceAllString(r.text, ""), "$1")
	r.negated = negation.MatchString(r.subject)
	first, _ := utf8.DecodeRuneInString(r.subject)
	words := contentWords(r.subject)
	switch {
	case !unicode.IsLetter(first), strings.HasSuffix(r.subject, ":"), words > mostWords, contentWords(steering.ReplaceAllString(r.subject, "")) == 0:
		return r, false
	case reminder.MatchString(r.text):
		return r, true
	case words < 2:
		return r, false
	case imperative.MatchString(r.subject):
		return r, true
	}
	label := first < utf8.RuneSelf && words >= len(strings.Fields(r.subject))
	return r, !label && !remark.MatchString(r.subject)
}

// contentWords counts the words of a text that are not grammar.
func contentWords(text string) int {
	_, n := search.New().Match(text, 0, nil)
	return n
}

func (r request) document(id string) search.Document {
	return search.Document{ID: id, Title: r.subject, Active: true}
}
