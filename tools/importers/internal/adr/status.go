package adr

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/tools/importers/internal/markdown"
)

// longestStatus is how many bytes of a status are read. It is enough for a history of changes.
const longestStatus = 4 << 10

// A verdict is how a record stands.
type verdict struct {
	status  standing
	written string  // what the record says about that
	claims  []claim // in written
	doubt   string  // why the status may be wrong
}

// selves are what a record calls itself.
const selves = "adr|decision|record|document|proposal"

var (
	// notice is a sentence anywhere in a record that ends it.
	notice = pattern(`(?im)(?:^|[.:!] )[^\pL\n]*(this (?:` + selves + `) (?:is|was|has been|has since been) (?:now |later )?(?:superseded|superceded|replaced|deprecated|rejected|withdrawn|reverted|obsolete)\b.*)`)
	// unread looks like a status that was not read as one.
	unread = pattern(`(?im)\bstatus\b.{0,20}\b(?:propos|draft|pending|reject|deprecat|super[sc]ed)`)
	// condition makes a notice hold only some day, or for some part.
	condition = pattern(`(?i)^[^.\[]*\b(?:if|when|once|unless|until|only|for)\b`)
	// reservation puts an acceptance in question.
	reservation = pattern(`(?i)^\W*\pL+[ *_(]*\?|\b(?:on hold|paused|suspended|shelved)\b`)
	// admonition is the line that opens a box.
	admonition = pattern(`^(?:> ?\[!\w+\]|:::\w*|!!! \w+|\w+:)\n`)
	// titleMark is a status at either end of a title: "[Deprecated] Use cron".
	titleMark = pattern(`^\s*\[([^\]]+)\][^(]|^\s*(\p{Lu}{5,}):|[(\[]([^()\[\]]+)[)\]]\s*$|\s[-–—]\s(\p{Lu}{5,})\s*$`)
	ending    = pattern(`(?i)\bsuper[sc]eded by\b[^\pL\pN\n]*(.*)`)
)

// judge weighs all that a record says of its status. file is its path.
func (r *record) judge(file string) verdict {
	var v verdict
	var statements []string
	var outcomes []standing
	stated := r.fields[status]
	if len(stated) == 0 {
		stated = r.hints(file)
	}
	for _, text := range slices.Concat(stated, r.endings()) {
		chosen := chosenIn(text)
		claims := claimsIn(chosen)
		if chosen != "" && !slices.ContainsFunc(statements, func(other string) bool { return strings.EqualFold(other, chosen) }) {
			statements = append(statements, chosen)
		}
		if outcome := latest(claims); outcome != unsaid {
			outcomes = append(outcomes, outcome)
		}
		v.claims = append(v.claims, claims...)
	}
	v.written = strings.Join(statements, "\n")

	switch {
	case len(outcomes) > 0:
		v.status = slices.Max(outcomes)
		switch {
		case v.status == superseded:
		case slices.Min(outcomes) != v.status || v.hasRivals():
			v.doubt = "it states several statuses"
		case v.mentionsSuccessor():
			v.doubt = "its status also mentions a successor"
		case v.status == accepted && reservation().MatchString(v.written):
			v.doubt = fmt.Sprintf("its status %q has a reservation", excerpt(v.written))
		case v.status != accepted && len(r.fields[status]) == 0 && len(stated) > 0 && slices.Contains(r.asides, stated[0]):
			v.doubt = "its only status may be that of one section"
		}
	case len(v.claims) > 0: // it was only amended
		v.status = accepted
	case v.written != "":
		v.status, v.doubt = proposed, fmt.Sprintf("its status %q is not one that daybook knows", excerpt(v.written))
	case hasWords(withoutComments(strings.Join(stated, ""))):
		v.status, v.doubt = proposed, "its status lists the choices and marks none"
	case len(stated) > 0:
		v.status, v.doubt = accepted, "its status is empty"
	case slices.ContainsFunc(r.lead, func(b markdown.Block) bool { return unread().MatchString(b.Text) }):
		v.status, v.doubt = accepted, "it seems to have a status, but in a layout that daybook does not know"
	case r.onlyProposes:
		v.status, v.doubt = proposed, "it has a proposal, but no decision and no status"
	default: // MADR allows that
		v.status = accepted
	}
	return v
}

// excerpt is for a warning, which the service does not search for secrets.
func excerpt(text string) string { return plain.Clip(plain.Line(secrets.Text(text)), 40) }

// latest returns the status that claims end in: that of the last date, or without dates the one that records
// reach last, since some add each change above the others and some below.
func latest(claims []claim) standing {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.standing == amended })
	if len(claims) == 0 {
		return unsaid
	}
	dated := allDated(claims)
	return slices.MaxFunc(claims, func(a, b claim) int {
		if dated && !a.time.Equal(b.time) {
			return a.time.Compare(b.time)
		}
		return cmp.Compare(a.standing, b.standing)
	}).standing
}

func allDated(claims []claim) bool {
	return !slices.ContainsFunc(claims, func(c claim) bool { return c.time.IsZero() })
}

// hasRivals reports whether the status overrides the first one written, with nothing to show that it came later.
func (v verdict) hasRivals() bool {
	first := v.claims[0].standing
	dated := slices.ContainsFunc(v.claims, func(c claim) bool { return c.standing == v.status && c.date != "" })
	return first != v.status && first != amended && !dated && !strings.ContainsAny(v.written, "→>")
}

func (v verdict) mentionsSuccessor() bool {
	m := ending().FindStringSubmatch(struckOut().ReplaceAllString(v.written, ""))
	return v.status <= accepted && m != nil && !isNobody(wordsOf(m[1])) && !inPart().MatchString(v.written) &&
		!slices.ContainsFunc(v.claims, func(c claim) bool { return c.standing == superseded })
}

// hints returns what stands in for the status of a record that has none under its title.
func (r *record) hints(file string) []string {
	for _, text := range r.asides {
		if claims := claimsIn(chosenIn(text)); len(claims) > 0 && !claims[0].loose {
			return []string{text}
		}
	}
	candidates := []string{r.parts[decision][0].Text, path.Base(path.Dir(file))}
	for _, b := range r.lead {
		candidates = append(candidates, b.Text)
	}
	for _, text := range candidates {
		if text, _ := withoutDates(text); isStatus(text) {
			return []string{strings.TrimSpace(text)}
		}
	}
	return nil
}

// isStatus reports whether a text is a status and nothing else.
func isStatus(text string) bool {
	s := standings.of(text)
	return s != unsaid && s <= superseded
}

// endings returns what was added outside the status to say that the record is over: a field, a mark in
// the title, a banner under it, or a notice.
func (r *record) endings() (texts []string) {
	for _, name := range r.fields[successor] {
		if !isNobody(wordsOf(withoutComments(name))) {
			texts = append(texts, "Superseded by "+name)
		}
	}
	if m := titleMark().FindStringSubmatch(r.title); m != nil {
		if mark := strings.Join(m[1:], ""); isStatus(mark) || isBanner(mark) {
			texts = append(texts, mark)
		}
	}
	if strings.HasPrefix(r.title, "~~") && strings.HasSuffix(r.title, "~~") {
		texts = append(texts, "Withdrawn, as its title is struck out")
	}
	for _, b := range r.lead {
		if text := admonition().ReplaceAllString(b.Text, ""); b.Marker == "" && isBanner(text) {
			texts = append(texts, text)
		}
	}
	for _, b := range slices.Concat(r.parts[background], r.parts[decision], r.parts[consequences]) {
		if n := noticeIn(b.Text); n != "" && !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, n) }) {
			texts = append(texts, n)
		}
	}
	return texts
}

// noticeIn returns the sentence with which a text ends its record, or "".
func noticeIn(text string) string {
	lower := strings.ToLower(text)
	isSubject := func(noun string) bool { return strings.Contains(lower, "this "+noun) }
	if !slices.ContainsFunc(strings.Split(selves, "|"), isSubject) { // far faster than the pattern
		return ""
	}
	if m := notice().FindStringSubmatch(text); m != nil && !condition().MatchString(m[1]) {
		return m[1]
	}
	return ""
}

// isBanner reports whether a text begins by saying that its record no longer applies.
func isBanner(text string) bool {
	text, _, _ = strings.Cut(text, "\n")
	label, _, _ := strings.Cut(text, ":")
	for _, start := range []string{text, label} {
		start = sentenceEnd().Split(markdown.Words(start), 2)[0]
		claims := claimsIn(clauseEnd().Split(start, 2)[0])
		if len(claims) > 0 && !claims[0].loose && (claims[0].standing == deprecated || claims[0].standing == superseded) {
			return true
		}
	}
	return false
}
