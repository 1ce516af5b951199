// Package capture is the two ends of automatic capture. The Watcher turns the hooks' marks into
// requests, and the Drafter turns a request into checked drafts.
//
// The conversation is read from its transcript each time and never stored. Only what a person or the
// assistant said reaches a model, redacted, and only that can be a draft's evidence.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api"
	"daybook/internal/api/hookapi"
	"daybook/internal/clock"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/project"
	"daybook/internal/spool"
	"daybook/internal/transcript"
	"daybook/internal/triage"
	"daybook/projections/state"
)

const (
	// Lag is how long after a hook the transcript may still lack the last message.
	Lag = 300 * time.Millisecond
	// cooldown parts a session's model calls, but for those at compaction and at its end.
	cooldown = 10 * time.Minute
	// abandoned is the silence after which a session counts as ended without saying so.
	abandoned = time.Hour
)

// A Watcher triages transcripts. A session's last mark stays in the spool for as long as something
// in it is yet to be requested, so that a restart loses nothing. It is safe for concurrent use.
type Watcher struct {
	Ledger *ledger.Ledger
	Logins *Logins

	mu    sync.Mutex
	scans map[string]*scan
}

// A scan is what has been read of a session since its last request.
type scan struct {
	events.Stretch
	triage.Tally
	requested int64 // the session's offset in the journal when this began
	marked    int64 // the time of the mark that it was last read for
}

// Sweep looks at the sessions that have marks. It returns whether one is too fresh to be read yet.
func (w *Watcher) Sweep(ctx context.Context, force bool) (fresh bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var order []string
	sessions := map[string][]spool.Mark{}
	for _, m := range spool.List(w.Ledger.Project.JournalDir) {
		if sessions[m.Session] = append(sessions[m.Session], m); len(sessions[m.Session]) == 1 {
			order = append(order, m.Session)
		}
	}
	for _, session := range order {
		marks := sessions[session]
		m := marks[len(marks)-1]
		age := clock.Now().Sub(time.Unix(0, m.Time))
		if age.Abs() < Lag {
			fresh = true
			continue
		}
		if i := slices.IndexFunc(marks, func(m spool.Mark) bool { return m.Event != hookapi.Stop }); i >= 0 {
			m.Event = marks[i].Event
		}
		keep, err := w.look(ctx, m, force || age > abandoned || m.Event != hookapi.Stop)
		if ctx.Err() != nil {
			return false
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a session without a prompt has no transcript
			w.Ledger.TellOnce("A conversation could not be captured: " + err.Error() + `. "daybook capture TRANSCRIPT" tries again.`)
		}
		if keep {
			marks = marks[:len(marks)-1]
		} else if m.Event == hookapi.SessionEnd {
			delete(w.scans, session)
		}
		for _, done := range marks {
			done.Remove()
		}
	}
	return fresh
}

// look requests a capture if one is due. It returns whether one may become due without a new mark.
func (w *Watcher) look(ctx context.Context, m spool.Mark, last bool) (keep bool, err error) {
	cfg := w.Ledger.Config()
	if mode := cfg.Capture.Effective(); mode == config.ModeOff || mode == config.ModeInline || m.Unattended && !cfg.Capture.Unattended {
		why := string(mode)
		if m.Unattended {
			why = "unattended"
		}
		w.Ledger.Activity.Record(activity.Entry{Type: "triage.skip", Hook: m.Event, Session: m.Session, Detail: why})
		return false, nil
	}
	s := w.scans[m.Session]
	news := s == nil || s.marked != m.Time
	if news || last {
		if s, err = w.read(ctx, m.Session, m.Transcript); err != nil {
			return false, err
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
		return !last && s.worth(cfg, free, true), nil
	}
	cmd := w.Ledger.As(events.Actor{Kind: events.ActorHook, Name: m.Event, Session: m.Session})
	if p, err := project.Find(m.Launch); err == nil {
		cmd.Origin = api.OriginOf(p)
	}
	_, err = w.request(ctx, cmd, s)
	return false, err
}

func (w *Watcher) session(id string) (s state.Session) {
	w.Ledger.Read(func(st *state.State) { s = st.Session(id) })
	return s
}

func (w *Watcher) cooled(session string) bool {
	return clock.Now().Sub(w.session(session).Last.Time()) >= cooldown
}

// read takes in the bytes that are new. A transcript that shrank is another one, and is read afresh.
func (w *Watcher) read(ctx context.Context, session, path string) (*scan, error) {
	size, err := transcript.Size(path)
	if err != nil {
		return nil, err
	}
	s, offset := w.scans[session], w.session(session).Offset
	if s == nil || s.requested != offset || s.Transcript != path || size < s.To {
		s = &scan{requested: offset, Stretch: events.Stretch{Transcript: path}}
		if offset <= size {
			s.From, s.To = offset, offset
		}
		if w.scans == nil {
			w.scans = map[string]*scan{}
		}
		w.scans[session] = s
	}
	p, err := transcript.Read(ctx, path, s.To, size, func(e transcript.Entry) bool { s.Add(e); return true })
	s.To, s.Skipped = p.Offset, s.Skipped+p.Skipped
	return s, err
}

// worth notes the categories that fire, and reports whether a drafter would find something. A free
// drafter only finds outright statements and summaries.
func (s *scan) worth(cfg *config.Config, free, last bool) bool {
	scores, wanted := s.Scores(), false
	s.Categories = slices.DeleteFunc(events.Categories(), func(c events.Category) bool {
		wanted = wanted || cfg.Categories[c].Captures() && c != events.CategorySessionSummary
		return !cfg.Categories[c].Captures() || scores[c] == 0 || scores[c] < cfg.Categories[c].Threshold
	})
	summary := slices.Contains(s.Categories, events.CategorySessionSummary)
	return !s.Empty() && (summary || wanted && s.Stated() || !free && (len(s.Categories) > 0 || wanted && s.Substantial(last)))
}

func (w *Watcher) record(m spool.Mark, s *scan, due bool) {
	entry := activity.Entry{Type: "triage.score", Hook: m.Event, Session: m.Session, Detail: "passed", Numbers: map[string]float64{}}
	if due {
		entry.Detail = "requested"
	}
	for category, score := range s.Scores() {
		entry.Numbers[string(category)] = score
	}
	w.Ledger.Activity.Record(entry)
}

func (s *scan) event(cmd events.Command) events.Event {
	if len(s.Categories) > 0 {
		cmd.Reason = fmt.Sprintf("triage found %v", s.Categories)
	}
	e := cmd.Event(events.CaptureRequested)
	e.Body.Capture = &events.Capture{Stretch: new(s.Stretch)}
	return e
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
