package agents

import (
	"hash/crc32"
	"slices"
	"time"

	"daybook/events"
)

const (
	// keptRuns bounds the index. Runs that have ended give way first.
	keptRuns = 1024
	// idleAfter is how long a session stays the current one without an event.
	idleAfter = 12 * time.Hour
)

// An Index knows the latest runs well enough to decide which of them a new event belongs to. The
// zero Index is empty. Its fields are exported for snapshots only.
type Index struct {
	Marks   []mark         `json:"marks"`   // one entry for each run, oldest first
	Session string         `json:"session"` // of the latest event
	Active  events.Instant `json:"active"`
}

// A mark is the index's entry for one run. It must hold no text that an erasure would have to remove, so it
// has checksums in the place of names.
type mark struct {
	First   events.Ref     `json:"first"`
	Session string         `json:"session"`
	ID      uint32         `json:"id"` // zero for a run started by hand
	Agent   uint32         `json:"agent"`
	Began   events.Instant `json:"began"`
	Ended   events.Instant `json:"ended"`
	// Final is set once someone has recorded by hand how the run ended. No hook overrules that.
	Final bool `json:"final"`
	Lost  bool `json:"lost"` // it was interrupted, and may yet report
}

func (m mark) open() bool { return m.Ended == 0 }

func checksum(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

// Apply folds in the next event of the journal, of whatever type.
func (x *Index) Apply(e *events.Event) {
	if e.Type != events.AgentStarted && e.Type != events.AgentLinked && endings[e.Type] == "" {
		return
	}
	x.Session, x.Active = e.Actor.Session, e.Time
	m := x.latest(func(m mark) bool { return m.First.ID == e.Cause })
	if run := e.Body.Run; m == nil && run != nil {
		if len(x.Marks) == keptRuns {
			oldest := max(0, slices.IndexFunc(x.Marks, func(m mark) bool { return !m.open() }))
			x.Marks = slices.Delete(x.Marks, oldest, oldest+1)
		}
		x.Marks = append(x.Marks, mark{First: e.Ref(), Session: e.Actor.Session, ID: checksum(run.ID), Agent: checksum(run.Agent)})
		m = &x.Marks[len(x.Marks)-1]
	}
	switch {
	case m == nil:
	case e.Type == events.AgentStarted:
		m.Began = when(e)
	default:
		m.Ended, m.Lost, m.Final = when(e), e.Type == events.AgentInterrupted, e.Actor.Kind != events.ActorHook
	}
}

func (x *Index) latest(match func(mark) bool) *mark {
	for i, m := range slices.Backward(x.Marks) {
		if match(m) {
			return &x.Marks[i]
		}
	}
	return nil
}

func (x *Index) subagent(id string) *mark {
	sum := checksum(id)
	return x.latest(func(m mark) bool { return m.ID == sum })
}

// Current returns the session for an event that names none: that of the latest event, unless it has
// gone idle with no run open. A new session is named after the time.
func (x *Index) Current(now events.Instant) string {
	waiting := x.latest(func(m mark) bool { return m.Session == x.Session && m.open() && m.ID == 0 })
	if x.Session != "" && (waiting != nil || now.Time().Sub(x.Active.Time()) < idleAfter) {
		return x.Session
	}
	return now.Time().Format(stampLayout)
}

// Record returns the event for a run that is reported by hand. An ending goes to the agent's latest
// open run in the session, one started by hand if there is one, and is a run of its own if there is none.
func (x *Index) Record(cmd events.Command, t events.Type, run events.AgentRun) events.Event {
	if t == events.AgentStarted {
		return event(cmd, t, run, nil)
	}
	agent := checksum(run.Agent)
	open := func(m mark) bool { return m.open() && m.Session == cmd.Actor.Session && m.Agent == agent }
	m := x.latest(func(m mark) bool { return open(m) && m.ID == 0 })
	if m == nil {
		m = x.latest(open)
	}
	return event(cmd, t, run, m)
}

// Observe returns the event, if any, for what a hook saw of a subagent at run.At. A sighting may
// arrive twice or out of order, and a subagent that is sent more work starts again under the same id.
func (x *Index) Observe(cmd events.Command, t events.Type, run events.AgentRun) []events.Event {
	m := x.subagent(run.ID)
	switch {
	case m == nil:
	case t != events.AgentStarted:
		if m.Final || run.At < m.Began || !m.Lost && run.At <= m.Ended {
			return nil
		}
	case !m.open() && run.At > m.Ended:
		m = nil
	case m.Began != 0:
		return nil
	}
	return []events.Event{event(cmd, t, run, m)}
}

// Interrupt returns the events that end the runs which the command's session had open at a time: all
// of them, or else only that of the subagent with the given id.
func (x *Index) Interrupt(cmd events.Command, at events.Instant, id string) (batch []events.Event) {
	for _, m := range x.Marks {
		if m.open() && m.Session == cmd.Actor.Session && m.Began <= at && (id == "" || m.ID == checksum(id)) {
			batch = append(batch, event(cmd, events.AgentInterrupted, events.AgentRun{At: at}, &m))
		}
	}
	return batch
}

// event returns an event of m's run, or of a new run if m is nil.
func event(cmd events.Command, t events.Type, run events.AgentRun, m *mark) events.Event {
	if m != nil {
		cmd.Cause, cmd.Actor.Session = m.First, m.Session
	}
	e := cmd.Event(t)
	e.Body.Run = &run
	return e
}
