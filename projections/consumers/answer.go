package consumers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"daybook/events"
	"daybook/internal/capture/pipeline"
	"daybook/internal/lib/cuelist"
	"daybook/projections/state"
)

// Dedup's rules.
const (
	ruleNew         events.Rule = "new"
	ruleSameContent events.Rule = "same_content"
	ruleSameTitle   events.Rule = "same_title"
	ruleSameSession events.Rule = "same_session"
	ruleSameSource  events.Rule = "same_source"
	ruleTarget      events.Rule = "target"
	ruleStale       events.Rule = "stale"
	ruleVeto        events.Rule = "veto"
	ruleRetired     events.Rule = "retired"
	ruleArchived    events.Rule = "archived"
	ruleIDTaken     events.Rule = "id_taken"
	ruleSessionCap  events.Rule = pipeline.RuleSessionCap
	ruleDoubt       events.Rule = "doubt"
)

const (
	// reviveCooldown is how long after a retirement dedup rejects proposals that would bring the memory back.
	reviveCooldown = 24 * time.Hour
	maxSimilar     = 3
	// maxNew is how many memories drafts and agents may create in one session.
	maxNew = pipeline.SessionCap

	alreadySaid = "already says this"
)

// verdict is one proposal being answered.
type verdict struct {
	state *state.State
	cmd   events.Command
	events.Proposal
	record *events.Record
	notes  events.Notes
	folder folder // may be nil

	replaces *events.Memory // the memory that it supersedes, or nil
}

// answer decides what becomes of a proposal. Only an exact match updates a memory or drops the
// proposal: "the limit is 100" and "the limit is 200" resemble each other, and are two facts.
func answer(s *state.State, files folder, cmd events.Command, proposal *events.Event) events.Event {
	b := &proposal.Body
	cmd.Cause, cmd.Origin, cmd.Reason = proposal.Ref(), b.Origin, b.Reason
	cmd.Origin.Author = proposal.Author()
	v := verdict{state: s, folder: files, cmd: cmd, record: b.Record, notes: b.Notes}
	if b.Proposal == nil || b.Record == nil && (!b.Proposal.Retire || proposal.Key.IsZero()) {
		return v.refuse(events.MemoryRejected, nil, ruleError, "the proposal has no record")
	}
	v.Proposal, v.cmd.Origin.Said = *b.Proposal, b.Proposal.Said
	switch {
	case v.notes.Source != "" && v.cmd.Origin.Author.Kind == events.ActorImport:
		return v.imported(s.Memory(proposal.Key))
	case !proposal.Key.IsZero():
		return v.restrict(v.targeted(s.Memory(proposal.Key)))
	case !v.Supersedes.IsZero():
		return v.superseding(s.Memory(v.Supersedes))
	}
	return v.restrict(v.untargeted())
}

// restrict rejects or holds a change that its proposer may not make without a person.
func (v verdict) restrict(e events.Event) events.Event {
	m, session := v.state.Memory(e.Key), state.Capped(&e)
	newer := func(key events.Key) bool { return v.AsOf != 0 && v.state.Memory(key).Head.Time > v.AsOf }
	switch newerSimilar := slices.IndexFunc(e.Body.Similar, newer); {
	case !e.Type.IsRevision() && (v.replaces == nil || e.Type == events.MemoryRejected):
	case m != nil && newer(m.Key):
		return v.refuse(events.MemoryRejected, m, ruleStale, "the memory is newer than the conversation")
	case m == nil && session != "" && v.state.NewInSession(session) >= maxNew:
		return v.refuse(events.MemoryRejected, nil, ruleSessionCap, fmt.Sprintf(
			"this session has reached its limit of %d new memories; update one, or ask the user to save it", maxNew))
	case v.Doubt != "":
		return v.refuse(events.MemoryHeld, m, ruleDoubt, v.Doubt)
	case newerSimilar >= 0 && v.record.Category != events.CategorySessionSummary:
		return v.refuse(events.MemoryHeld, nil, ruleDoubt, "it resembles a memory that is newer than the conversation")
	}
	return e
}

// untargeted answers a proposal that offers a new memory.
func (v verdict) untargeted() events.Event {
	matches := v.matches()
	if i := slices.IndexFunc(matches, func(m match) bool { return m.Active() }); i >= 0 {
		return v.merge(matches[i])
	}
	named := v.state.At(v.record.Category, v.record.ID)
	if named != nil && v.isReplaced(named) {
		named = nil
	}
	if named != nil && named.Active() {
		return v.refuse(events.MemoryRejected, named, ruleIDTaken, fmt.Sprintf(
			`another memory has the id %s; change it with "daybook update %[1]s", or leave the id out`, named.Record.ID))
	} else if named != nil {
		matches = append(matches, match{Memory: named})
	}
	for _, m := range matches {
		if e, blocked := v.revival(m.Memory); blocked {
			return e
		}
	}
	e := v.create()
	for _, hit := range v.state.Similar(v.record, maxSimilar, func(m *events.Memory) bool { return !v.isReplaced(m) }) {
		e.Body.Similar = append(e.Body.Similar, hit.Key)
	}
	return e
}

// A match is a memory that a proposal is about, and the rule that says so.
type match struct {
	*events.Memory
	rule events.Rule
}

// matches returns the memories that the proposal is about, the surest first.
func (v verdict) matches() (all []match) {
	add := func(rule events.Rule, memories []*events.Memory, keep func(*events.Record) bool) {
		for _, m := range memories {
			if !v.isReplaced(m) && (keep == nil || keep(m.Record)) {
				all = append(all, match{m, rule})
			}
		}
	}
	found := v.state.Match(v.record, v.notes)
	add(ruleSameSession, found.Session, nil)
	add(ruleSameContent, found.Content, func(r *events.Record) bool { return saysTitle(r, v.record.Title) })
	switch {
	case v.record.Category == events.CategorySessionSummary, v.notes.Source != "":
	case !v.Sentence:
		add(ruleSameTitle, found.Title, nil)
	case !strings.HasSuffix(v.record.Title, "…"):
		// The title is the whole sentence, so a memory with that title already says it.
		add(ruleSameContent, found.Title, nil)
	}
	return all
}

// saysTitle reports whether title adds nothing to r: it has no word that r lacks, and no number that
// r's own title lacks.
func saysTitle(r *events.Record, title string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
			return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '#'
		})
	}
	inTitle := words(r.Title)
	anywhere := slices.Clone(inTitle)
	for _, section := range r.Sections() {
		anywhere = append(anywhere, words(strings.Join(section.Lines, " "))...)
	}
	return !slices.ContainsFunc(words(title), func(word string) bool {
		return !slices.Contains(anywhere, word) || strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(inTitle, word)
	})
}

// merge updates m with whatever the proposal adds to it.
func (v verdict) merge(m match) events.Event {
	wanted := m.Record.Overlaid(v.record)
	if m.rule == ruleSameContent {
		wanted.Title, wanted.Content, wanted.Confidence = m.Record.Title, m.Record.Content, m.Record.Confidence
	} else if v.Draft && !v.Sentence {
		// A reversed decision must not keep the old one's alternatives and consequences.
		wanted.Content = v.record.Content
	}
	v.cmd.Rule = m.rule
	e, err := v.cmd.Update(m.Memory, wanted, func(string) bool { return false })
	switch {
	case errors.Is(err, events.ErrUnchanged):
		return v.repeat(m.Memory, m.rule, v.notes.NewCues && !m.Cued)
	case err != nil:
		return v.refuse(events.MemoryRejected, m.Memory, ruleError, err.Error())
	}
	if len(v.notes.Cues) > 0 {
		e.Body.Notes.Cues, e.Body.Notes.NewCues = v.notes.Cues, v.notes.NewCues
	}
	return e
}

// repeat answers a proposal that adds nothing to m's record. With takeCues, m gets the proposal's cues, unless
// a person has yet to see the proposal.
func (v verdict) repeat(m *events.Memory, rule events.Rule, takeCues bool) events.Event {
	v.cmd.Rule = rule
	if e, err := v.cmd.Cue(m, cuelist.Tidy(v.notes.Cues)); err == nil && takeCues && v.Doubt == "" {
		return e
	}
	return v.refuse(events.MemoryDuplicate, m, rule, alreadySaid)
}

// targeted answers a proposal that names its memory and the revision that it saw.
func (v verdict) targeted(m *events.Memory) events.Event {
	if m == nil {
		return v.refuse(events.MemoryRejected, nil, ruleStale, "its target no longer exists")
	}
	err := m.Expect(v.Revision)
	if !m.Active() {
		err = m.Inactive()
	}
	superseded := []events.Category{events.CategoryDecision, events.CategoryPreference, events.CategorySessionSummary}
	switch category := m.Record.Category; {
	case err != nil:
		return v.refuse(events.MemoryRejected, m, ruleStale, err.Error())
	case v.Retire && v.Draft && slices.Contains(superseded, category):
		return v.refuse(events.MemoryRejected, m, ruleVeto, "a draft may update a "+category.Words()+", but not retire it")
	case v.Retire:
		v.cmd.Rule = ruleTarget
		e, _ := v.cmd.Move(m, events.MemoryRetired) // it is active
		return e
	case v.record.Category != category:
		return v.refuse(events.MemoryRejected, m, ruleVeto, "an update cannot change the category")
	}
	return v.merge(match{m, ruleTarget})
}

// revival stops a proposal from quietly undoing someone's choice to retire or archive m.
func (v verdict) revival(m *events.Memory) (e events.Event, blocked bool) {
	hint := m.Inactive().Error() + ", or save a new one with --force"
	current := v.state.Current(m)
	if current != nil {
		hint = fmt.Sprintf("%s was superseded by %s; to go back, save this with --supersedes %[2]s", m.Record.ID, current.Record.ID)
	}
	switch {
	case v.Force && v.cmd.Origin.Author.Kind == events.ActorUser:
	case m.Record.Status == events.StatusArchived:
		return v.refuse(events.MemoryRejected, m, ruleArchived, hint), true
	case v.cmd.Now.Time().Sub(m.RetiredAt().Time()) < reviveCooldown:
		return v.refuse(events.MemoryRejected, m, ruleRetired, hint), true
	case v.Draft && current != nil:
		return v.refuse(events.MemoryHeld, m, ruleRetired, "it matches "+m.Record.ID+", which was superseded by "+current.Record.ID), true
	case v.Draft && (m.Left.By == events.ActorUser || m.Left.By == events.ActorFile):
		return v.refuse(events.MemoryHeld, m, ruleRetired, "it matches "+m.Record.ID+", which a person retired"), true
	}
	return events.Event{}, false
}

func (v verdict) create() events.Event {
	v.cmd.Rule = ruleNew
	for n := 1; ; n++ {
		slug := v.record.Slug(n)
		occupied := v.folder != nil && v.folder.Occupied(v.record.Category, slug)
		if !occupied && v.state.At(v.record.Category, slug) == nil && !v.state.Erased(v.record.Category, slug) {
			return v.cmd.Create(v.record, slug, v.notes)
		}
	}
}

// refuse answers with an event that changes no memory. m is the one that was matched, or nil.
func (v verdict) refuse(t events.Type, m *events.Memory, rule events.Rule, reason string) events.Event {
	v.cmd.Rule, v.cmd.Reason = rule, reason
	e := v.cmd.Event(t)
	if m != nil {
		e.Key = m.Key
	}
	return e
}
