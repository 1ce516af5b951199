package stale

import "daybook/events"

// A baseline is the last moment at which a memory is known to have fitted its files.
type baseline struct {
	event  events.ID // the latest revision or confirmation, whichever came last
	commit string
	seen   events.Instant // when someone wrote or confirmed it with the files before them; zero if nobody did
}

// baselineOf returns m's latest confirmation, unless m has been written since.
func baselineOf(m *events.Memory) baseline {
	b := baseline{event: m.Head.ID, commit: m.Origin.Commit}
	if m.Head.Type == events.MemoryCreated || m.Head.Type == events.MemoryUpdated {
		b.seen = m.Head.Time
	}
	for _, mark := range m.Marked(events.MemoryConfirmed) {
		if mark.Event.Time >= b.seen {
			b.commit, b.seen = mark.Commit, mark.Event.Time
		}
		if mark.Event.Seq > m.Head.Seq {
			b.event = mark.Event.ID
		}
	}
	return b
}
