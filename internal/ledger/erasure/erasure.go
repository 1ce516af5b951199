// Package erasure works out which events hold the text of a memory or a draft. It only reads: the
// memory.erased events that it returns are what make the journal drop those bodies.
//
// It never takes a revision or cues from another memory. One that names the erased memory is reported.
package erasure

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"daybook/events"
)

const (
	// perEvent is how many ids one memory.erased event lists, which keeps it within the size limit.
	perEvent = 20000
	// telling is the length from which a title or quote is taken not to occur by chance.
	telling = 16
)

// A Plan is the events whose bodies go.
type Plan struct {
	Quarantined []string // files that were set aside, within the memory folder

	memories []*events.Memory
	strays   []events.Key
	keys     map[events.Key]bool
	owners   map[events.ID]events.Key // each event, and the memory for which it goes; zero for a draft
	slugs    map[string]events.Key
	phrases  map[string]events.Key     // titles and evidence, folded
	sources  map[events.Key]events.Key // imported items, and their owners
}

// link is an event's place in a chain of causes.
type link struct {
	events.Type
	cause events.ID
	key   events.Key
}

// isPartOfMemory reports whether events of a type make up a memory, and so go only with that memory.
func isPartOfMemory(t events.Type) bool { return t.IsRevision() || t == events.MemoryCued }

// chains holds the link of each event that has text.
type chains map[events.ID]link

// start returns the proposal that an event goes back to, or else the event itself. A draft that a
// person accepted was proposed, held and proposed again.
func (c chains) start(id events.ID) events.ID {
	for _, t := range []events.Type{events.MemoryProposed, events.MemoryHeld, events.MemoryProposed} {
		if cause := c[id].cause; c[cause].Type == t {
			id = cause
		}
	}
	return id
}

// Trace reads the journal three times, and returns the plan for some memories or else for one event. strays are
// the keys of further memories, of which the journal has cues and no revision.
func Trace(journal iter.Seq2[events.Event, error], memories []*events.Memory, event events.ID, strays ...events.Key) (*Plan, error) {
	p := &Plan{
		memories: memories, strays: strays, keys: map[events.Key]bool{}, owners: map[events.ID]events.Key{},
		slugs: map[string]events.Key{}, phrases: map[string]events.Key{}, sources: map[events.Key]events.Key{},
	}
	for _, m := range memories {
		p.keys[m.Key], p.slugs[m.Record.ID] = true, m.Key
	}
	for _, key := range strays {
		p.keys[key] = true
	}
	links := chains{}
	for e, err := range journal {
		if err != nil {
			return nil, err
		}
		if !e.Erased && e.Type != events.MemoryErased {
			links[e.ID] = link{e.Type, e.Cause, e.Key}
		}
	}
	if err := p.follow(links, event); err != nil {
		return nil, err
	}
	for _, visit := range []func(*events.Event){p.learn, p.search} {
		for e, err := range journal {
			if err != nil {
				return nil, err
			}
			visit(&e)
		}
		p.close(links)
	}
	return p, nil
}

// follow claims the events that are about the memories, or the one event and its answers.
func (p *Plan) follow(links chains, event events.ID) error {
	if _, ok := links[event]; ok {
		p.owners[event] = events.Key{}
	} else if !event.IsZero() {
		return fmt.Errorf(`no event %s has any text; "daybook audit --json" shows the ids`, event)
	}
	asked := links.start(event)
	for id, l := range links {
		if isPartOfMemory(l.Type) && links.start(id) == asked {
			return fmt.Errorf("event %s is part of a memory; erase that memory by its id", event)
		}
		if p.keys[l.key] {
			p.owners[id] = l.key
		}
	}
	p.close(links)
	return nil
}

// close adds the proposals that led to the claimed events, the drafts behind those, and all their
// answers but the parts of other memories.
func (p *Plan) close(links chains) {
	starts := map[events.ID]events.Key{}
	for id, owner := range p.owners {
		start := links.start(id)
		starts[start] = owner
		if links[links[start].cause].Type == events.CaptureDrafted {
			starts[links[start].cause] = owner
		}
	}
	for id, l := range links {
		if owner, ok := starts[links.start(id)]; ok && !isPartOfMemory(l.Type) {
			p.owners[id] = owner
		}
	}
}

// learn collects what the claimed events say, to recognise it elsewhere.
func (p *Plan) learn(e *events.Event) {
	owner, claimed := p.owners[e.ID]
	if !claimed {
		return
	}
	if e.Body.Record != nil && !owner.IsZero() { // a rejected draft often has the title of a memory that stays
		p.phrases[fold(e.Body.Record.Title)] = owner
	}
	if e.Body.Notes.Source != "" {
		p.sources[e.Body.Notes.SourceKey()] = owner
	}
	if e.Body.Proposal != nil {
		for _, quote := range e.Body.Proposal.Evidence {
			p.phrases[fold(quote)] = owner
		}
	}
}

// search claims the events that no cause links to the others, but that repeat their text.
func (p *Plan) search(e *events.Event) {
	family, _, _ := strings.Cut(string(e.Type), ".")
	erasable := slices.Contains([]string{"memory", "file", "consumer", "agent"}, family) ||
		e.Type == events.CaptureDrafted || e.Type == events.CaptureCued
	if erasable && !e.Erased && !isPartOfMemory(e.Type) && e.Type != events.MemoryErased {
		run := cmp.Or(e.Body.Run, new(events.AgentRun))
		owner, found := p.slugIn(strings.Join([]string{e.Body.Reason, e.Body.Path, run.Task, run.Message}, " "))
		e.Rewrite(func(text string) string {
			if !found {
				owner, found = p.phraseIn(text)
			}
			return text
		})
		if _, claimed := p.owners[e.ID]; found && !claimed {
			p.owners[e.ID] = owner
		}
	}
	if _, claimed := p.owners[e.ID]; claimed && e.Body.Path != "" {
		p.Quarantined = append(p.Quarantined, e.Body.Path)
	}
}

func (p *Plan) slugIn(text string) (events.Key, bool) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if owner, ok := p.slugs[word]; ok {
			return owner, true
		}
	}
	return events.Key{}, false
}

func (p *Plan) phraseIn(text string) (events.Key, bool) {
	text = fold(text)
	for phrase, owner := range p.phrases {
		if len(phrase) >= telling && strings.Contains(text, phrase) {
			return owner, true
		}
	}
	return events.Key{}, false
}

// fold removes what changes when a sentence is repeated within another.
func fold(text string) string { return strings.TrimRight(strings.ToLower(text), ".") }

// Names reports whether a text has the id or a title of what is erased, or a quote of its evidence.
func (p *Plan) Names(text string) bool {
	_, slug := p.slugIn(text)
	_, phrase := p.phraseIn(text)
	return slug || phrase
}

// Covers reports whether the plan erases a memory.
func (p *Plan) Covers(key events.Key) bool { return p.keys[key] }

// Len returns the number of events that lose their bodies.
func (p *Plan) Len() int { return len(p.owners) }

// Mentions returns the ids of the other memories that name what is erased.
func (p *Plan) Mentions(all iter.Seq[*events.Memory]) (ids []string) {
	for m := range all {
		if !p.keys[m.Key] && p.Names(string(m.Record.JSON())+strings.Join(m.Notes.Cues, "\n")) {
			ids = append(ids, m.Record.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// Events returns the memory.erased events that carry the plan out.
func (p *Plan) Events(cmd events.Command) (batch []events.Event) {
	cmd.Reason = "" // it could never be erased
	owned := map[events.Key][]events.ID{}
	for _, id := range slices.SortedFunc(maps.Keys(p.owners), events.ID.Compare) {
		owned[p.owners[id]] = append(owned[p.owners[id]], id)
	}
	sources := map[events.Key][]events.Key{}
	for _, item := range slices.SortedFunc(maps.Keys(p.sources), events.Key.Compare) {
		sources[p.sources[item]] = append(sources[p.sources[item]], item)
	}
	add := func(key, place events.Key, category events.Category) {
		for ids := range slices.Chunk(owned[key], perEvent) {
			e := cmd.Event(events.MemoryErased)
			e.Key, e.Body.Origin, e.Body.Erasure = key, events.Origin{}, &events.Erasure{Events: ids, Place: place}
			e.Body.Category = category
			n := min(len(sources[key]), perEvent) // there are no more items than events
			e.Body.Erasure.Sources, sources[key] = sources[key][:n], sources[key][n:]
			batch = append(batch, e)
		}
	}
	for _, m := range p.memories {
		add(m.Key, events.PlaceKey(m.Record.Category, m.Record.ID), m.Record.Category)
	}
	for _, key := range p.strays {
		add(key, events.Key{}, "")
	}
	add(events.Key{}, events.Key{}, "")
	return batch
}
