package capture

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"daybook/events"
	"daybook/internal/lib/cuelist"
	"daybook/internal/lib/plain"
	"daybook/internal/transcript"
)

// Why a draft is dropped, as capture.completed counts it.
const (
	flawSchema   = "invalid"
	flawTarget   = "unknown_target"
	flawEvidence = "unsupported"
	flawCategory = "unwanted"
	flawExcess   = "too_many"
)

// These keep all drafts of a request within one event.
const maxDrafts, maxDraftBytes = 30, 24 << 10

// offered is a draft as a model writes it. Ids, times and history are not a model's to give.
type offered struct {
	Action, Target string
	Reason         string // of a retirement
	Cues, Evidence []string
	Record         struct {
		Category   string          `json:"category,omitempty"`
		Title      string          `json:"title,omitempty"`
		Tags       []string        `json:"tags,omitempty"`
		Files      []string        `json:"related_files,omitempty"`
		Confidence *float64        `json:"confidence,omitempty"`
		Content    json.RawMessage `json:"content,omitempty"`
	}
}

// check returns the draft that a model offered, or its flaw.
func (j *job) check(raw json.RawMessage) (d events.Draft, flaw string) {
	const mostTags, leastConfidence = 6, 0.5
	var o offered
	if len(raw) > maxDraftBytes || json.Unmarshal(raw, &o) != nil || !slices.Contains([]string{"create", "update", "retire"}, o.Action) {
		return d, flawSchema
	}
	o.Record.Tags = o.Record.Tags[:min(len(o.Record.Tags), mostTags)]
	o.Record.Files = slices.DeleteFunc(o.Record.Files, func(path string) bool { return j.relative(path) != path })
	d.Notes.Cues, d.Proposal.Evidence = cuelist.Tidy(o.Cues), o.Evidence
	d.Notes.NewCues = len(d.Notes.Cues) > 0
	file, _ := json.Marshal(o.Record) // it was just decoded
	record, err := events.ParseRecord(file, "")

	// A summary is always this session's own, whatever it names.
	if o.Action != "create" && (err != nil || record.Category != events.CategorySessionSummary) {
		m, missing := j.Ledger.Resolve(o.Target)
		if missing != nil || m.Record.Category == events.CategorySessionSummary && m.Notes.Session != j.session {
			return d, flawTarget
		}
		if seen := j.shown[m.Key]; seen != nil {
			m = seen
		}
		d.Target, d.Proposal.Revision, d.Proposal.Retire = m.Key, m.Revision(), o.Action == "retire"
		if d.Proposal.Retire {
			record, err = m.Record, nil
		} else if err != nil {
			record, err = m.Record.Patched(file)
		}
	}
	if err != nil {
		return d, flawSchema
	}
	if !j.supported(o.Evidence, record.Category) {
		return d, flawEvidence
	}
	if !j.wants(record.Category) {
		return d, flawCategory
	}
	if d.Proposal.Retire { // Without a reason, the quote is the nearest thing to one.
		d.Reason = cmp.Or(plain.Line(o.Reason), plain.Line(strings.Join(o.Evidence, " ")))
	} else {
		d.Record = record
	}
	if c := o.Record.Confidence; c != nil && *c < leastConfidence {
		d.Proposal.Doubt = "the drafter was not confident"
	}
	return d, ""
}

// keep redacts and tidies a draft, and adds it to the result.
func (j *job) keep(d events.Draft) {
	j.logins.redact(&d)
	switch {
	case d.Record != nil && !j.wants(d.Record.Category):
		j.result.Outcomes[flawCategory]++
	case d.Record != nil && (d.Record.Tidy() != nil || len(d.Record.JSON()) > maxDraftBytes):
		j.result.Outcomes[flawSchema]++
	case len(j.result.Drafts) == maxDrafts:
		j.result.Outcomes[flawExcess]++
	default:
		j.result.Drafts = append(j.result.Drafts, d)
	}
}

var spelling = strings.NewReplacer("&lt;", "<", "’", "'", "“", `"`, "”", `"`, "`", "", "*", "")

// fold removes what a faithful quote may differ in.
func fold(text string) string {
	return strings.TrimRight(plain.Line(strings.ToLower(spelling.Replace(norm.NFC.String(text)))), ".")
}

// said returns who said a quote. One too short to prove anything is nobody's.
func (x *excerpt) said(quote string) (human, assistant bool) {
	const shortest = 8
	quote = fold(quote)
	for _, t := range x.turns {
		if len(quote) >= shortest && strings.Contains(fold(t.text), quote) {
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

// supported reports whether every quote was really said, and a preference by the person.
func (x *excerpt) supported(quotes []string, category events.Category) bool {
	enough := category == events.CategorySessionSummary
	for _, quote := range quotes {
		if !slices.ContainsFunc(x.turns, func(t turn) bool { return strings.Contains(fold(t.text), fold(quote)) }) {
			return false
		}
		human, assistant := x.said(quote)
		enough = enough || human || assistant && category != events.CategoryPreference
	}
	return enough
}

// holdEchoes holds the drafts that rest only on the assistant repeating a tool or a hook, since
// anyone may have written that. It also holds those for which the transcript can no longer tell.
func (j *job) holdEchoes(ctx context.Context) {
	own := map[*events.Draft][]string{} // the quotes not yet found elsewhere
	for i := range j.result.Drafts {
		d := &j.result.Drafts[i]
		if !slices.ContainsFunc(d.Proposal.Evidence, func(quote string) bool { human, _ := j.said(quote); return human }) && len(d.Proposal.Evidence) > 0 {
			own[d] = slices.Clone(d.Proposal.Evidence)
		}
	}
	_, err := transcript.Read(ctx, j.Host, j.stretch.Transcript, j.stretch.From, j.stretch.To, func(e transcript.Entry) bool {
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
