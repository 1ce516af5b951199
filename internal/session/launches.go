package session

import (
	"slices"
	"sync"
	"time"
)

// A launch is a call of the tool that launches a subagent, which has not started yet. The start of a
// subagent names neither its task nor that call, so the launch gives the run its task.
type launch struct {
	session, subagentType, task string
	at                          time.Time
}

// launches are the launches of all sessions. The zero value is ready, and safe for concurrent use.
type launches struct {
	mu      sync.Mutex
	waiting []launch // oldest first
}

func (l *launches) add(next launch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropDenied(next.at)
	l.waiting = append(l.waiting, next)
}

// takeTask returns the task of the oldest launch that fits a subagent, or "".
func (l *launches) takeTask(session, subagentType string, now time.Time) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dropDenied(now)
	i := slices.IndexFunc(l.waiting, func(w launch) bool { return w.session == session && w.subagentType == subagentType })
	if i < 0 {
		return ""
	}
	task := l.waiting[i].task
	l.waiting = slices.Delete(l.waiting, i, i+1)
	return task
}

// dropDenied drops the launches that have waited so long that the user must have denied them.
func (l *launches) dropDenied(now time.Time) {
	l.waiting = slices.DeleteFunc(l.waiting, func(w launch) bool { return now.Sub(w.at) > time.Minute })
}
