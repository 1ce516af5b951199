package capture

import (
	"cmp"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/capture/triage"
)

// A factSheet collects what a person states, message by message, and lets a correction replace what it corrects.
type factSheet struct {
	list   []fact
	recent string                             // the person's last message
	denial string                             // one after that, if it only says that something was wrong
	saved  func(text string) []*events.Memory // the memories that resemble a text
}

type fact struct {
	triage.Statement
	replaces events.Key // the memory that it corrects, if any
	recent   bool       // it comes from the person's last message
}

// hear takes in the person's next message.
func (s *factSheet) hear(text string) {
	if triage.OnlyDenies(text) {
		s.follow(text)
		return
	}
	var stated []fact
	if whole := s.denial + "\n" + text; triage.MayCorrect(whole) {
		stated = s.corrections(whole)
	}
	for _, statement := range triage.Statements(text) {
		if !slices.ContainsFunc(stated, func(f fact) bool { return f.Sentence == statement.Sentence }) {
			stated = append(stated, fact{Statement: statement, recent: true})
		}
	}
	for i := range s.list {
		s.list[i].recent = false
	}
	s.list = append(s.list, stated...)
	s.follow(text)
}

// follow notes a message as the one that the next may correct.
func (s *factSheet) follow(text string) {
	if triage.OnlyDenies(text) {
		s.denial = text
	} else {
		s.recent, s.denial = text, ""
	}
}

// corrections returns the facts with which a message replaces earlier ones, and takes those off the list. A sentence
// that could correct several facts corrects none, since a guess might discard a true one.
func (s *factSheet) corrections(text string) (found []fact) {
	candidates, matches := s.candidates(text), map[string][]int{} // by sentence
	replacements := make([]triage.Statement, len(candidates))
	for i, old := range candidates {
		if r, ok := triage.Replacement(text, old.Fact, old.recent); ok {
			replacements[i], matches[r.Sentence] = r, append(matches[r.Sentence], i)
		}
	}
	for i, old := range candidates {
		r := replacements[i]
		rivals := slices.ContainsFunc(matches[r.Sentence], func(other int) bool { return other != i && (candidates[other].recent || !old.recent) })
		if r.Sentence == "" || rivals {
			continue
		}
		r.Category = cmp.Or(r.Category, old.Category)
		found = append(found, fact{Statement: r, replaces: old.replaces, recent: true})
		s.list = slices.DeleteFunc(s.list, func(f fact) bool { return sameFact(f.Fact, old.Fact) })
	}
	return found
}

// candidates returns the facts that a message could correct, each once: those on the list, and saved ones like it.
func (s *factSheet) candidates(text string) (all []fact) {
	add := func(f fact) {
		i := slices.IndexFunc(all, func(other fact) bool { return sameFact(other.Fact, f.Fact) })
		if i < 0 {
			all = append(all, f)
			return
		}
		all[i].replaces, all[i].recent = cmp.Or(all[i].replaces, f.replaces), all[i].recent || f.recent
	}
	for _, f := range s.list {
		add(f)
	}
	for _, m := range append(s.saved(text), s.saved(s.recent)...) {
		title := m.Record.Title
		if !slices.ContainsFunc(s.list, func(f fact) bool { return f.replaces == m.Key }) {
			add(fact{Statement: triage.Statement{Category: m.Record.Category, Fact: title}, replaces: m.Key, recent: s.saidLast(title)})
		}
	}
	return all
}

// saidLast reports whether a fact comes from the person's last message, whole or as a corrected number.
func (s *factSheet) saidLast(fact string) bool {
	again, _ := triage.Replacement(s.recent, fact, true)
	return sameFact(again.Fact, fact) || strings.Contains(strings.ToLower(s.recent), strings.ToLower(fact))
}

func sameFact(a, b string) bool {
	return strings.EqualFold(strings.TrimRight(a, ".!"), strings.TrimRight(b, ".!"))
}
