package capture

import (
	"maps"
	"slices"
	"sync"
	"time"

	"daybook/internal/capture/spool"
	"daybook/internal/lib/clock"
)

// A Trigger is a point at which a conversation can be captured, as a hook's request reports it.
//
// The hook first writes the trigger to the spool, where it survives any crash. Then it sends its
// request, which adds what must not be stored: the login and the last message.
type Trigger struct {
	ID         string // of the trigger in the spool, or "" if the hook could not write it
	Kind       spool.Kind
	Host       string // as in host.Profile.ID
	Session    string
	Transcript string
	Unattended bool

	LastMessage string    // of a turn; the transcript may not have it yet
	Continued   bool      // the turn was itself the agent's answer to a hook
	Deadline    time.Time // when the hook stops waiting for its answer; zero for never
}

// Notify tells the Runner that a trigger's request has arrived. Call Touch first, for the login.
func (r *Runner) Notify(t Trigger) {
	r.arrivals.add(t)
	if t.Kind == spool.SessionEnd {
		r.logins.end(t.Session)
	}
	r.triaging.wake()
}

// arrivals are the triggers whose requests have arrived. A service that is starting can find a trigger
// in the spool well before that. It is safe for concurrent use.
type arrivals struct {
	mu   sync.Mutex
	byID map[string]arrival
}

type arrival struct {
	at          time.Time
	lastMessage string
}

func (a *arrivals) add(t Trigger) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byID == nil {
		a.byID = map[string]arrival{}
	}
	a.byID[t.ID] = arrival{clock.Now(), t.LastMessage}
}

// expected is what a transcript should not be triaged without.
type expected struct {
	request     bool   // of a hook, which has yet to bring the login and the last message
	lastMessage string // which the transcript has to reach
}

// expectedFor returns what a session's triggers, oldest first, wait for. Only two requests matter: the
// latest, for the login, and that of the latest turn, for its last message.
func (a *arrivals) expectedFor(triggers []spool.Trigger) (e expected) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for i, t := range slices.Backward(triggers) {
		if t.Read {
			continue
		}
		request, arrived := a.byID[t.ID]
		if t.Kind == spool.TurnEnd {
			return expected{e.request || !arrived, request.lastMessage}
		}
		if i == len(triggers)-1 {
			e.request = !arrived
		}
	}
	return e
}

// expire forgets the requests that are too old to be waited for, but for those of unread triggers.
func (a *arrivals) expire(now time.Time, spooled []spool.Trigger) {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.byID, func(id string, request arrival) bool {
		unread := func(t spool.Trigger) bool { return t.ID == id && !t.Read }
		return now.Sub(request.at).Abs() > maxLag && !slices.ContainsFunc(spooled, unread)
	})
}
