package rank

import (
	"slices"
	"strings"

	"daybook/events"
	"daybook/projections/state"
)

// personalBytes is how much of each end of a text is compared with the personal memories' words. It bounds what
// they add to a prompt. People write around what they paste.
const personalBytes = 300

// A personalReading is a text that has been compared with the personal memories as they then were.
type personalReading struct {
	ranker *Ranker
	*Reading
}

// readPersonal compares a text with the personal memories. It uses the probe of the project's reading, since
// encoding is the slow step.
func (r Ranker) readPersonal(text string, project *Reading, n int, keep state.Filter) personalReading {
	if r.Personal == nil {
		return personalReading{}
	}
	ranker := r.Personal()
	if ranker == nil {
		return personalReading{}
	}
	if len(text) > 2*personalBytes {
		text = strings.ToValidUTF8(text[:personalBytes]+"\n"+text[len(text)-personalBytes:], "")
	}
	reading, isWord := &Reading{probe: project.probe, words: map[events.Key]float64{}}, r.Vectors.Vocabulary()
	ranker.Ledger.Read(func(s *state.State) { reading.text = s.Respell(text, isWord) })
	ranker.compare(reading, n, keep)
	return personalReading{ranker, reading}
}

// collect is Ranker.collect for the personal memories, of which there may be none.
func (p personalReading) collect(q Query) (matches []Match, size int) {
	if p.ranker == nil {
		return nil, 0
	}
	var topic *Reading
	if q.Topic != nil {
		topic = q.Topic.personal.Reading
	}
	return p.ranker.collect(p.Reading, topic, q.Keep)
}

// putProjectFirst moves the project's best rule ahead of any personal memory, if that rule fits. So a personal
// memory never takes the place of the rule that wins over it.
func putProjectFirst(matches []Match) {
	personal := slices.IndexFunc(matches, func(m Match) bool { return m.Personal })
	if personal < 0 {
		return
	}
	rule := slices.IndexFunc(matches, func(m Match) bool { return !m.Personal && m.Fit >= Plausible && m.Record.Statement() != "" })
	if rule > personal {
		winner := matches[rule]
		copy(matches[personal+1:], matches[personal:rule])
		matches[personal] = winner
	}
}
