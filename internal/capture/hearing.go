package capture

import (
	"maps"
	"sync"
	"time"

	"daybook/internal/api/hookapi"
	"daybook/internal/capture/spool"
)

// A hearing is what the hooks have said beside their marks. A hook leaves its mark first, so a service
// that is starting can find the mark well before the request arrives. It is safe for concurrent use.
type hearing struct {
	mu       sync.Mutex
	sessions map[string]pauses
}

// pauses are a session's latest requests, with their times as a mark has them.
type pauses struct {
	latest, stop int64
	message      string // that the Stop announced
}

func (h *hearing) note(r *hookapi.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.sessions[r.Input.Session]
	if p.latest = spool.TimeOf(r); r.Input.Event == hookapi.Stop {
		p.stop, p.message = p.latest, r.Input.LastMessage
	}
	if h.sessions == nil {
		h.sessions = map[string]pauses{}
	}
	h.sessions[r.Input.Session] = p
}

// of returns what a session's unread marks still wait for.
func (h *hearing) of(marks []spool.Mark) (a awaited) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range marks {
		switch p := h.sessions[m.Session]; {
		case m.Read:
		case m.Event == hookapi.Stop:
			a.request, a.message = a.request || p.stop < m.Time, p.message
		default:
			a.request = a.request || p.latest < m.Time
		}
	}
	return a
}

// awaited is what a transcript should not be triaged without.
type awaited struct {
	request bool   // of a hook, which brings the session's login and its last message
	message string // in the transcript
}

// expire drops the requests that no mark waits for any more.
func (h *hearing) expire(now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.sessions, func(_ string, p pauses) bool { return now.Sub(time.Unix(0, p.latest)).Abs() > maxLag })
}
