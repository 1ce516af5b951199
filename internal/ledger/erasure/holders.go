package erasure

import (
	"iter"
	"slices"

	"daybook/events"
)

// A Holder is what one erasure takes: a memory with its history, or else an event with its answers.
type Holder struct {
	Memory *events.Memory
	Event  events.ID   // the first that holds the text
	Type   events.Type // of that event
	Rules  []string    // all that find gave for its events
}

// Holders returns, in the journal's order, what to erase so that find gives nothing for any event.
// memory returns the memory with a key, or nil.
func Holders(journal iter.Seq2[events.Event, error], memory func(events.Key) *events.Memory, find func(events.Event) []string) ([]Holder, error) {
	links := chains{}
	memoryOf := map[events.ID]events.Key{} // by the start of the chain that led to it
	var found []Holder
	for e, err := range journal {
		if err != nil {
			return nil, err
		}
		if e.Erased || e.Type == events.MemoryErased {
			continue
		}
		links[e.ID] = link{e.Type, e.Cause, e.Key}
		if isPartOfMemory(e.Type) {
			memoryOf[links.start(e.ID)] = e.Key
		}
		if rules := find(e); len(rules) > 0 {
			found = append(found, Holder{Event: e.ID, Type: e.Type, Rules: rules})
		}
	}

	var memories []*events.Memory
	for i := range found {
		h := &found[i]
		if key, ok := memoryOf[links.start(h.Event)]; ok {
			h.Memory = memory(key)
		}
		if h.Memory != nil {
			memories = append(memories, h.Memory)
		}
	}
	if len(memories) > 0 { // their drafts go with them, and a second erasure would find no text
		plan, err := Trace(journal, memories, events.ID{})
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(h Holder) bool { _, covered := plan.owners[h.Event]; return covered && h.Memory == nil })
	}
	return links.group(found), nil
}

// group joins the holders that one erasure takes.
func (c chains) group(found []Holder) (groups []Holder) {
	type target struct {
		memory events.Key
		start  events.ID
	}
	places := map[target]int{}
	for _, h := range found {
		t := target{start: c.start(h.Event)}
		if h.Memory != nil {
			t = target{memory: h.Memory.Key}
		}
		i, seen := places[t]
		if !seen {
			i, places[t] = len(groups), len(groups)
			groups = append(groups, h)
		}
		groups[i].Rules = slices.Compact(slices.Sorted(slices.Values(slices.Concat(groups[i].Rules, h.Rules))))
	}
	return groups
}
