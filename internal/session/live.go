package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"daybook/internal/host"
	"daybook/internal/lib/clock"
)

// liveFor is how long after its last event a session counts as still going on.
const liveFor = time.Hour

// liveSessions knows when each session was last heard from.
//
// Each has an empty file whose modification time says so. That outlives a service however it ends, and
// costs an event one system call, which does not wait for the disk. Where the file cannot be written,
// only this service knows of the session.
type liveSessions struct {
	dir string

	mu     sync.Mutex
	seen   map[string]time.Time // by the name of the session's file
	pruned time.Time
}

func openLiveSessions(journalDir string) *liveSessions {
	l := &liveSessions{dir: filepath.Join(journalDir, "live"), seen: map[string]time.Time{}}
	entries, _ := os.ReadDir(l.dir) // there is no folder before the first session
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			l.seen[entry.Name()] = info.ModTime()
		}
	}
	return l
}

// fileName makes a safe name of a session's id, which may be any text.
func fileName(session string) string {
	sum := sha256.Sum256([]byte(session))
	return hex.EncodeToString(sum[:16])
}

func (l *liveSessions) has(session string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return clock.Now().Sub(l.seen[fileName(session)]) < liveFor
}

// observe notes an event that is happening now.
func (l *liveSessions) observe(e *host.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := clock.Now()
	l.note(e, now)
	if now.Sub(l.pruned).Abs() > liveFor {
		l.prune(now)
	}
}

// observeMissed notes an event from the spool, unless the session has been heard from since.
func (l *liveSessions) observeMissed(e *host.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if e.At >= l.seen[fileName(e.Session)].UnixMilli() {
		l.note(e, time.UnixMilli(e.At))
	}
}

func (l *liveSessions) note(e *host.Event, at time.Time) {
	name := fileName(e.Session)
	if e.Kind == host.SessionEnd {
		l.forget(name)
		return
	}
	l.seen[name] = at
	path := filepath.Join(l.dir, name)
	if err := os.Chtimes(path, at, at); errors.Is(err, fs.ErrNotExist) {
		_ = os.Mkdir(l.dir, 0o700) // not MkdirAll, which would bring back a journal directory that the user has deleted
		_ = os.WriteFile(path, nil, 0o600)
		_ = os.Chtimes(path, at, at)
	}
}

// prune forgets the sessions that ended without saying so.
func (l *liveSessions) prune(now time.Time) {
	l.pruned = now
	for name, at := range l.seen {
		if now.Sub(at) >= liveFor {
			l.forget(name)
		}
	}
}

func (l *liveSessions) forget(name string) {
	delete(l.seen, name)
	_ = os.Remove(filepath.Join(l.dir, name)) // a file that stays stops counting after liveFor
}

// unbriefed is the name under which it is noted, like a session, that one has lost its briefing.
func unbriefed(session string) string { return "unbriefed\x00" + session }

// oweBriefing notes that a session has lost its briefing, at an event that cannot carry another.
func (l *liveSessions) oweBriefing(session string) {
	l.observe(&host.Event{Session: unbriefed(session)})
}

// takeBriefing reports whether a briefing is owed to a session, which it then no longer is.
func (l *liveSessions) takeBriefing(session string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	name := fileName(unbriefed(session))
	_, owed := l.seen[name]
	if owed {
		l.forget(name)
	}
	return owed
}
