package capture

import (
	"sync"
	"time"

	"daybook/internal/api/hookapi"
	"daybook/internal/spool"
)

// A hearing is what the hooks have said beside their marks. A hook leaves its mark first, so a service
// that is starting can find the mark well before the request arrives. It is safe for concurrent use.
type hearing struct {
	mu       sync.Mutex
	sessions map[string]pause
}

// A pause is a session's latest request that has a mark.
type pause struct {
	at      int64  // as its mark's Time
	message string // with which the last turn ended
}

func (h *hearing) note(r *hookapi.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.sessions[r.Input.Session]
	if p.at = time.UnixMilli(r.At).UnixNano(); r.Input.Event == hookapi.Stop {
		p.message = r.Input.LastMessage
	}
	if h.sessions == nil {
		h.sessions = map[string]pause{}
	}
	h.sessions[r.Input.Session] = p
}

// of returns what the session's last Stop announced, and whether the mark's request has arrived.
func (h *hearing) of(m spool.Mark) (message string, arrived bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	p := h.sessions[m.Session]
	return p.message, p.at >= m.Time
}

// forget drops the request of a mark, but not one that has arrived since the mark was listed.
func (h *hearing) forget(m spool.Mark) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.sessions[m.Session].at <= m.Time {
		delete(h.sessions, m.Session)
	}
}
