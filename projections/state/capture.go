package state

import (
	"cmp"
	"maps"
	"slices"

	"daybook/events"
)

// captures is what the state knows of capture. Its maps are made on first use.
type captures struct {
	Sessions map[string]Session    `json:"sessions"`
	Open     map[events.ID]Request `json:"open"`
	Held     map[events.ID]Held    `json:"held"` // by the event that held it
}

// A Session is how far capture has come with one session.
type Session struct {
	Offset int64          `json:"offset"` // in its transcript; all before it has been requested
	Last   events.Instant `json:"last"`   // its latest request, or attempt at one
	New    int            `json:"new"`
}

// A Request is a capture that has not completed.
type Request struct {
	Ref       events.Ref     `json:"ref"`
	Session   string         `json:"session"`
	Client    string         `json:"client,omitempty"` // as in an Actor
	Failures  int            `json:"failures"`
	Failure   uint64         `json:"failure"` // the Seq of the latest
	Retry     events.Instant `json:"retry"`   // zero once the retries are used up
	Drafted   events.Ref     `json:"drafted"`
	Proposals []events.ID    `json:"proposals"` // made so far, in the order of the drafts
}

// Due reports whether the request should be worked on now.
func (r Request) Due(now events.Instant) bool {
	return r.Failures == 0 || r.Drafted.Seq > r.Failure || r.Retry != 0 && r.Retry <= now
}

// Held is a proposal that waits for a person, and the event that says why.
type Held struct {
	Ref      events.Ref `json:"ref"`
	Proposal uint64     `json:"proposal"` // its Seq
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// apply folds in e. proposal is the Seq of the proposal that e answers, or zero.
func (c *captures) apply(e *events.Event, proposal uint64) {
	delete(c.Held, e.Cause)
	details := cmp.Or(e.Body.Capture, new(events.Capture))
	switch e.Type {
	case events.CaptureRequested:
		if details.Stretch != nil {
			put(&c.Open, e.ID, Request{Ref: e.Ref(), Session: e.Actor.Session, Client: details.Stretch.Client})
			c.session(e.Actor.Session, func(s *Session) { s.Offset, s.Last = details.Stretch.To, e.Time })
		}
	case events.CaptureDrafted, events.CaptureFailed, events.CaptureCompleted:
		c.advance(e, details)
	case events.MemoryProposed:
		for id, r := range c.Open {
			if !e.Cause.IsZero() && r.Drafted.ID == e.Cause {
				r.Proposals = append(slices.Clip(r.Proposals), e.ID)
				c.Open[id] = r
			}
		}
	case events.MemoryHeld:
		if proposal != 0 && !e.Erased {
			put(&c.Held, e.ID, Held{e.Ref(), proposal})
		}
	case events.MemoryCreated:
		if session := Capped(e); session != "" {
			c.session(session, func(s *Session) { s.New++ })
		}
	}
}

func (c *captures) advance(e *events.Event, details *events.Capture) {
	r, open := c.Open[e.Cause]
	switch {
	case !open:
		return
	case e.Type == events.CaptureCompleted, details.Final:
		delete(c.Open, e.Cause)
		return
	case e.Type == events.CaptureDrafted:
		r.Drafted = e.Ref()
	default:
		r.Failures, r.Failure, r.Retry = r.Failures+1, e.Seq, details.Retry
	}
	c.Open[e.Cause] = r
	c.session(r.Session, func(s *Session) { s.Last = e.Time })
}

func (c *captures) session(id string, change func(*Session)) {
	s := c.Sessions[id]
	change(&s)
	put(&c.Sessions, id, s)
}

// Capped returns the session whose limit on new memories e counts against, or "" if there is none. People and
// imports have no limit, and a summary does not count.
func Capped(e *events.Event) string {
	author, r := e.Author(), e.Body.Record
	if r == nil || r.Category == events.CategorySessionSummary || author.Kind != events.ActorAgent && author.Kind != events.ActorConsumer {
		return ""
	}
	return author.Session
}

// NewInSession returns how many memories drafts and agents have created on behalf of a session.
func (s *State) NewInSession(session string) int { return s.facts.Captures.Sessions[session].New }

// Session returns how far capture has come with a session.
func (s *State) Session(id string) Session { return s.facts.Captures.Sessions[id] }

// Request returns a capture, unless it has completed.
func (s *State) Request(id events.ID) (r Request, open bool) {
	r, open = s.facts.Captures.Open[id]
	return r, open
}

// Requests returns the captures that have not completed, oldest first.
func (s *State) Requests() []Request {
	return slices.SortedFunc(maps.Values(s.facts.Captures.Open), func(a, b Request) int { return cmp.Compare(a.Ref.Seq, b.Ref.Seq) })
}

// Held returns the proposals that wait for a person, oldest first.
func (s *State) Held() []Held {
	return slices.SortedFunc(maps.Values(s.facts.Captures.Held), func(a, b Held) int { return cmp.Compare(a.Ref.Seq, b.Ref.Seq) })
}
