// Package capture is the two ends of automatic capture. The Watcher turns the hooks' marks into
// requests, and the Drafter turns a request into checked drafts.
//
// The conversation is read from its transcript each time and never stored. Only what a person or the
// assistant said reaches a model, redacted, and only that can be a draft's evidence.
package capture

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api"
	"daybook/internal/api/hookapi"
	"daybook/internal/capture/spool"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/projections/state"
)

const (
	// lag is how long after a hook the transcript usually lacks the last message.
	lag = 300 * time.Millisecond
	// maxLag is how long a mark waits for its hook's request, and for the message that this announced.
	maxLag = 10 * time.Second
	// cooldown parts a session's model calls, but for those at compaction and at its end.
	cooldown = 10 * time.Minute
	// abandoned is the silence after which a session is read for the last time.
	abandoned = time.Hour
)

// A Watcher triages transcripts. A session's latest mark stays in the spool until the session is
// abandoned, so that nothing is lost to a restart, to a line that is written late, or to an end that no
// hook reports. It is safe for concurrent use.
type Watcher struct {
	Ledger   *ledger.Ledger
	Project  project.Project
	Config   *config.Files
	Notices  notice.Board
	Activity activity.Log
	Logins   *Logins

	heard hearing // not under mu, for which no hook may wait

	mu    sync.Mutex
	scans map[string]*scan
}

// errBehind means that the hook's request or the transcript's last message is still on its way.
var errBehind = errors.New("the mark is ahead of its conversation")

// Hear notes the request that follows a hook's mark. The session's login must be held by then.
func (w *Watcher) Hear(r *hookapi.Request) { w.heard.note(r) }

// Sweep looks at the sessions that have marks, and waits for those that are too fresh to be read yet.
func (w *Watcher) Sweep(ctx context.Context, force bool) {
	for ctx.Err() == nil && w.sweep(ctx, force) {
		time.Sleep(lag / 3)
	}
}

func (w *Watcher) sweep(ctx context.Context, force bool) (fresh bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.heard.expire(clock.Now())
	var order []string
	sessions := map[string][]spool.Mark{}
	for _, m := range spool.List(w.Project.JournalDir) {
		if sessions[m.Session] = append(sessions[m.Session], m); len(sessions[m.Session]) == 1 {
			order = append(order, m.Session)
		}
	}
	for _, session := range order {
		marks := sessions[session]
		latest := marks[len(marks)-1]
		m, age := latest, clock.Now().Sub(time.Unix(0, latest.Time))
		if age.Abs() < lag {
			fresh = true
			continue
		}
		if i := slices.IndexFunc(marks, func(m spool.Mark) bool { return m.Event != hookapi.Stop }); i >= 0 {
			m.Event = marks[i].Event
		}
		wanted := w.wanted(m)
		if wanted {
			var still awaited
			if age.Abs() <= maxLag {
				still = w.heard.of(marks)
			}
			switch err := w.look(ctx, m, force || age > abandoned || m.Event != hookapi.Stop, still); {
			case ctx.Err() != nil:
				return false
			case errors.Is(err, errBehind):
				fresh = true
				continue
			case err != nil && !errors.Is(err, fs.ErrNotExist): // a session without a prompt has no transcript
				w.Notices.Raise("capture-transcript:"+m.Session, "A conversation could not be captured: "+err.Error()+`. "daybook capture TRANSCRIPT" tries again.`)
			}
		}
		if wanted && age <= abandoned {
			marks = marks[:len(marks)-1]
			latest.Linger()
		}
		if age > abandoned || !wanted && m.Event == hookapi.SessionEnd { // inline mode keeps a scan too
			delete(w.scans, session)
		}
		for _, done := range marks {
			done.Remove()
		}
	}
	return fresh
}

// wanted reports whether the settings let a mark be captured in the background.
func (w *Watcher) wanted(m spool.Mark) bool {
	cfg := w.Config.Load().Capture
	why := string(cfg.Effective())
	if m.Unattended && !cfg.Unattended {
		why = "unattended"
	} else if mode := cfg.Effective(); mode != config.ModeOff && mode != config.ModeInline {
		return true
	}
	w.Activity.Record(activity.Entry{Type: "triage.skip", Hook: m.Event, Session: m.Session, Detail: why})
	return false
}

// look requests a capture if one is due.
func (w *Watcher) look(ctx context.Context, m spool.Mark, last bool, still awaited) (err error) {
	if still.request {
		return errBehind
	}
	cfg, s := w.Config.Load(), w.scans[m.Session]
	news := s == nil || s.marked != m.Time
	if news || last {
		switch s, err = w.read(ctx, m.Session, m.Transcript); {
		case errors.Is(err, fs.ErrNotExist) && still.message != "", err == nil && !s.has(still.message):
			return errBehind
		case err != nil:
			return err
		}
	}
	s.marked, s.Login = m.Time, events.Login{Mark: m.Login, Gateway: m.Gateway}
	login, _ := w.Logins.find(m.Session, s.Login)
	free := drafterOf(cfg, login) == config.DrafterExtract
	due := s.worth(cfg, free, last) && (last || free && s.Stated() || w.cooled(m.Session))
	if news {
		w.record(m, s, due)
	}
	if !due {
		return nil
	}
	cmd := w.Ledger.As(events.Actor{Kind: events.ActorHook, Name: m.Event, Session: m.Session})
	if p, err := project.Find(m.Launch); err == nil {
		cmd.Origin = api.OriginOf(p)
	}
	_, err = w.request(ctx, cmd, s)
	return err
}

func (w *Watcher) session(id string) (s state.Session) {
	w.Ledger.Read(func(st *state.State) { s = st.Session(id) })
	return s
}

func (w *Watcher) cooled(session string) bool {
	return clock.Now().Sub(w.session(session).Last.Time()) >= cooldown
}

func (w *Watcher) record(m spool.Mark, s *scan, due bool) {
	entry := activity.Entry{Type: "triage.score", Hook: m.Event, Session: m.Session, Detail: "passed", Numbers: map[string]float64{}}
	if due {
		entry.Detail = "requested"
	}
	for category, score := range s.Scores() {
		entry.Numbers[string(category)] = score
	}
	w.Activity.Record(entry)
}

// request commits the scan as a request, and starts the next.
func (w *Watcher) request(ctx context.Context, cmd events.Command, s *scan) (events.Event, error) {
	e, err := w.Ledger.Append(ctx, s.event(cmd))
	if err == nil {
		s.From, s.requested, s.Skipped = s.To, s.To, 0
		s.Next()
	}
	return e, err
}
