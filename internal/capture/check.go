package capture

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/cuelist"
	"daybook/internal/lib/plain"
)

// Why a draft is dropped, as capture.completed counts it.
const (
	flawSchema   = "invalid"
	flawTarget   = "unknown_target"
	flawEvidence = "unsupported"
	flawCategory = "unwanted"
	flawExcess   = "too_many"
	flawRepeated = "proposed_before"
)

// These keep all drafts of a request within one event.
const maxDrafts, maxDraftBytes = 30, 24 << 10

// offered is a draft as a model writes it. Ids, times and history are not a model's to give.
type offered struct {
	Action, Target string
	Reason         string // of a retirement
	Cues, Evidence []string
	Personal       bool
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
	if len(raw) > maxDraftBytes || json.Unmarshal(raw, &o) != nil || !slices.Contains([]string{"create", "update", "supersede", "retire"}, o.Action) {
		return d, flawSchema
	}
	o.Record.Tags = o.Record.Tags[:min(len(o.Record.Tags), mostTags)]
	o.Record.Files = slices.DeleteFunc(o.Record.Files, func(path string) bool { return j.relative(path) != path })
	d.Notes.Cues, d.Proposal.Evidence = cuelist.Tidy(o.Cues), o.Evidence
	d.Proposal.Personal = o.Personal
	d.Notes.NewCues = len(d.Notes.Cues) > 0
	file, _ := json.Marshal(o.Record) // it was just decoded
	record, err := events.ParseRecord(file, "")

	// A summary is always this session's own, whatever it names.
	if o.Action != "create" && (err != nil || record.Category != events.CategorySessionSummary) {
		m, missing := j.Ledger.ResolveExact(o.Target)
		if missing != nil || m.Record.Category == events.CategorySessionSummary && m.Notes.Session != j.session {
			return d, flawTarget
		}
		if seen := j.shown[m.Key]; seen != nil {
			m = seen
		}
		d.Proposal.Revision = m.Revision()
		switch o.Action {
		case "supersede": // It needs a whole record, since the old one's reasons are for what was reversed.
			d.Proposal.Supersedes = m.Key
			if flaw := j.mayWrite(m.Record.Category, o.Evidence); flaw != "" {
				return d, flaw
			}
		case "retire":
			d.Target, d.Proposal.Retire, record, err = m.Key, true, m.Record, nil
		default:
			d.Target = m.Key
			if err != nil {
				record, err = m.Record.Patched(file)
			}
		}
	}
	if err != nil {
		return d, flawSchema
	}
	if flaw := j.mayWrite(record.Category, o.Evidence); flaw != "" {
		return d, flaw
	}
	if d.Proposal.Retire { // Without a reason, the quote is the nearest thing to one.
		d.Reason = cmp.Or(plain.Line(o.Reason), plain.Line(strings.Join(o.Evidence, " ")))
	} else {
		d.Record = record
	}
	if c := o.Record.Confidence; c != nil && *c < leastConfidence {
		d.Proposal.Doubt = "the drafter was not confident"
	}
	if habit, found := j.habitOf(o.Evidence); found && record.Category == events.CategoryPreference {
		if habit.Proposed {
			return d, flawRepeated
		}
		d.Proposal.Doubt = habitDoubt(habit)
	}
	return d, ""
}

// mayWrite returns the flaw of a draft with these quotes that writes in a category, or "".
func (j *job) mayWrite(category events.Category, quotes []string) (flaw string) {
	switch {
	case !j.supported(quotes, category):
		return flawEvidence
	case !j.wants(category):
		return flawCategory
	}
	return ""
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
