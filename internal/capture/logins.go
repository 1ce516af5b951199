package capture

import (
	"strings"
	"sync"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/internal/secrets"
)

// Logins holds each session's login, in memory alone. It is safe for concurrent use.
type Logins struct {
	mu       sync.Mutex
	sessions map[string]spool.Login
}

// Hold keeps a session's login. One that belongs to no session is held under "".
func (l *Logins) Hold(session string, login spool.Login) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sessions == nil {
		l.sessions = map[string]spool.Login{}
	}
	l.sessions[session] = login
}

// find returns a session's login. After a restart that is one of its kind and destination, else
// the client's stored login, but never that for a conversation which went to another provider or account.
func (l *Logins) find(session string, was events.Login) (login spool.Login, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if login, ok = l.sessions[session]; ok {
		return login, true
	}
	for _, other := range l.sessions {
		if mark, _ := other.Mark(); mark == was.Mark {
			return other, true
		}
	}
	return nil, !was.Gateway
}

// redact masks what looks like a secret, and the held credentials whatever they look like.
func (l *Logins) redact(v secrets.Value) {
	var pairs []string
	l.mu.Lock()
	for _, login := range l.sessions {
		for _, secret := range login.Secrets() {
			pairs = append(pairs, secret, secrets.Mask)
		}
	}
	l.mu.Unlock()
	v.Rewrite(strings.NewReplacer(pairs...).Replace)
	secrets.Redact(v)
}
