package capture

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/host"
	"daybook/internal/lib/clock"
	"daybook/internal/secrets"
)

// noSession, followed by a host's ID, stands for the session of the login that ProvideLogin was given.
const noSession = "\x00"

// logins holds each session's login, in memory alone. It is safe for concurrent use.
type logins struct {
	mu       sync.Mutex
	sessions map[string]sessionLogin
	changes  uint64
}

type sessionLogin struct {
	login       host.Login
	fingerprint uint32
	distinct    bool // the fingerprint tells it from the logins of other accounts
	unattended  bool
	seen        time.Time
	ended       bool
	version     uint64 // changes whenever the session is touched
}

// over reports whether the session has ended or was abandoned.
func (s sessionLogin) over(now time.Time) bool { return s.ended || now.Sub(s.seen) >= abandoned }

// touch notes a sign of life and, if given has one, a login. It reports whether that is new. A login that is not
// checked replaces none that is.
func (l *logins) touch(session string, given sessionLogin) (isNew bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, known := l.sessions[session]
	if len(given.login) > 0 {
		if known && s.login.Checked() && !given.login.Checked() {
			given = s
			given.ended = false
		}
		isNew, s = !slices.Equal(s.login, given.login), given
	} else if !known {
		return false
	}
	l.changes++
	s.seen, s.version = clock.Now(), l.changes
	if l.sessions == nil {
		l.sessions = map[string]sessionLogin{}
	}
	l.sessions[session] = s
	return isNew
}

// end notes that a session is over.
func (l *logins) end(session string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s, known := l.sessions[session]; known {
		s.ended = true
		l.sessions[session] = s
	}
}

// all returns a copy of the logins, by session.
func (l *logins) all() map[string]sessionLogin {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.sessions)
}

// over returns the sessions that have ended or were abandoned.
func (l *logins) over(now time.Time) map[string]sessionLogin {
	sessions := l.all()
	maps.DeleteFunc(sessions, func(_ string, s sessionLogin) bool { return !s.over(now) })
	return sessions
}

// release forgets the logins of the given sessions, unless they have been touched since.
func (l *logins) release(sessions map[string]sessionLogin) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for session, s := range sessions {
		if l.sessions[session].version == s.version {
			delete(l.sessions, session)
		}
	}
}

// source returns the session whose login a capture uses: its own or, after a restart, the latest with
// a login of the same account with the same host.
func source(sessions map[string]sessionLogin, hostID, session string, was events.Login) (from string, found bool) {
	if own, ok := sessions[session]; ok && own.login.Host() == hostID && (own.login.Checked() || own.fingerprint == was.Mark) {
		return session, true
	}
	for other, s := range sessions {
		if s.login.Host() == hostID && s.fingerprint == was.Mark && s.distinct && (!found || s.version > sessions[from].version) {
			from, found = other, true
		}
	}
	return from, found
}

// redact masks what looks like a secret, and the known credentials whatever they look like.
func (l *logins) redact(v secrets.Value) {
	var pairs []string
	for _, s := range l.all() {
		for _, secret := range s.login.Secrets() {
			pairs = append(pairs, secret, secrets.Mask)
		}
	}
	v.Rewrite(strings.NewReplacer(pairs...).Replace)
	secrets.Redact(v)
}

// redactError returns an error of the same kind whose text is redacted, since a client may repeat its login.
func (l *logins) redactError(err error) error {
	said := secrets.String(err.Error())
	l.redact(&said)
	return redactedError{text: string(said), cause: err}
}

type redactedError struct {
	text  string
	cause error
}

func (e redactedError) Error() string { return e.text }
func (e redactedError) Unwrap() error { return e.cause }

// touchLogin is logins.touch, with the fingerprint that the host gives the login.
func (r *Runner) touchLogin(session string, login host.Login, unattended bool) (isNew bool) {
	h := r.Hosts.For(login.Host())
	fingerprint, _ := h.Fingerprint(login)
	return r.logins.touch(session, sessionLogin{login: login, fingerprint: fingerprint, distinct: h.Distinct(login), unattended: unattended})
}

// releaseLogins forgets the logins of sessions that are over, but for those that a request has yet to be
// drafted with. A request whose retries are used up needs none: "daybook capture" brings its own.
func (r *Runner) releaseLogins(ctx context.Context, over map[string]sessionLogin) error {
	if len(over) == 0 {
		return nil
	}
	sessions := r.logins.all()
	for _, request := range r.openRequests() {
		if request.Drafted.Seq != 0 || request.Failures > 0 && request.Retry == 0 {
			continue
		}
		e, err := r.Journal.Get(ctx, request.Ref.Seq)
		if err != nil {
			return err
		}
		if e.Body.Capture == nil { // it was erased
			continue
		}
		if from, found := source(sessions, request.Client, request.Session, e.Body.Capture.Stretch.Login); found {
			delete(over, from)
		}
	}
	r.logins.release(over)
	return nil
}
