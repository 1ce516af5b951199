package capture

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api"
	"daybook/internal/capture/recur"
	"daybook/internal/capture/spool"
	"daybook/internal/config"
	"daybook/internal/lib/clock"
	"daybook/internal/project"
	"daybook/projections/state"
)

const (
	// lag is how long after a hook the transcript usually lacks the last message.
	lag = 300 * time.Millisecond
	// maxLag is how long a trigger waits for its hook's request, and for the message that this announced.
	maxLag = 10 * time.Second
	// rereadEvery is how often a transcript that lacks that message is read again. Nothing announces it.
	rereadEvery = 100 * time.Millisecond
	// cooldown parts a session's model calls, but for those at compaction and at its end.
	cooldown = 10 * time.Minute
	// abandoned is the silence after which a session is read for the last time.
	abandoned = time.Hour
)

// triagePass appends the requests that the triggers in the spool call for. With force, no session waits
// for its cooldown.
//
// A trigger leaves the spool only after the journal has its request. A session's latest trigger stays
// until the session is abandoned, so that nothing is lost to a restart, to a line that is written late,
// or to an end that no hook reports.
func (r *Runner) triagePass(ctx context.Context, force bool) (next schedule, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// These are noted before the spool is listed, so that the list has all of their triggers.
	over := r.logins.over(clock.Now())
	spooled := spool.List(r.Project.JournalDir)
	r.arrivals.expire(clock.Now(), spooled)
	err = r.recordAsked(ctx)
	for _, triggers := range bySession(spooled) {
		done, failure := r.triageSession(ctx, triggers, force, &next)
		err = errors.Join(err, failure)
		if !done {
			delete(over, triggers[0].Session)
		}
	}
	return next, errors.Join(err, r.releaseLogins(ctx, over))
}

// bySession groups triggers. The groups and their triggers stay oldest first.
func bySession(triggers []spool.Trigger) (groups [][]spool.Trigger) {
	index := map[string]int{}
	for _, t := range triggers {
		if _, ok := index[t.Session]; !ok {
			index[t.Session] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[t.Session]] = append(groups[index[t.Session]], t)
	}
	return groups
}

// triageSession deals with one session's triggers, and reports whether it has. Otherwise they stay in
// the spool as they are. It adds to next when the session is due again.
func (r *Runner) triageSession(ctx context.Context, triggers []spool.Trigger, force bool, next *schedule) (done bool, err error) {
	latest, now := triggers[len(triggers)-1], clock.Now()
	age := now.Sub(latest.At())

	// The triggers count as one: the latest, of the kind of a compaction or end among them.
	t := latest
	if i := slices.IndexFunc(triggers, func(t spool.Trigger) bool { return t.Kind != spool.TurnEnd }); i >= 0 {
		t.Kind = triggers[i].Kind
	}
	if age.Abs() < lag {
		next.finishAt(latest.At().Add(lag))
		return false, nil
	}
	if why := r.unwanted(t); why != "" {
		r.Activity.Record(activity.Entry{Type: "triage.skip", Hook: string(t.Kind), Session: t.Session, Detail: why})
		if t.Kind == spool.SessionEnd || age >= abandoned { // until then, inline mode uses the scan
			delete(r.scans, t.Session)
		}
		spool.Remove(triggers)
		return true, nil
	}
	if r.Journal.ReadOnly() != nil {
		return false, nil //nolint:nilerr // the triggers wait for the journal, which is no failure
	}

	var expect expected
	if age.Abs() < maxLag {
		expect = r.arrivals.expectedFor(triggers)
	}
	if expect.request {
		next.finishAt(latest.At().Add(maxLag))
		return false, nil
	}
	last := force || age >= abandoned || t.Kind != spool.TurnEnd
	s, err := r.scanFor(ctx, t, last, expect.lastMessage)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, errBehind):
		next.finishAt(now.Add(rereadEvery))
		return false, nil
	case errors.Is(err, fs.ErrNotExist): // a session without a prompt has no transcript
	case err != nil:
		r.Notices.Raise("capture-transcript:"+t.Session, "A conversation could not be captured: "+err.Error()+`. "daybook capture TRANSCRIPT" tries again.`)
	default:
		r.Notices.Clear("capture-transcript:" + t.Session)
		if err := r.requestIfDue(ctx, t, s, last, next); err != nil {
			return false, err
		}
	}

	if age >= abandoned {
		delete(r.scans, t.Session)
		spool.Remove(triggers)
		return true, nil
	}
	latest.MarkRead()
	spool.Remove(triggers[:len(triggers)-1])
	next.at(latest.At().Add(abandoned))
	return true, nil
}

// unwanted returns why the settings keep a trigger from being captured in the background, or "".
func (r *Runner) unwanted(t spool.Trigger) string {
	cfg := r.Config.Load().Capture
	switch mode := cfg.Effective(); {
	case t.Unattended && !cfg.Unattended:
		return "unattended"
	case mode == config.ModeOff, mode == config.ModeInline:
		return string(mode)
	}
	return ""
}

var errBehind = errors.New("the transcript lacks the turn's last message")

// scanFor returns a session's scan. It reads the transcript once for each trigger, and again if this is
// the last chance to.
func (r *Runner) scanFor(ctx context.Context, t spool.Trigger, last bool, lastMessage string) (*scan, error) {
	if s := r.scans[t.Session]; s != nil && s.trigger == t.ID && !last {
		return s, nil
	}
	s, err := r.read(ctx, t.Host, t.Session, t.Transcript)
	if errors.Is(err, fs.ErrNotExist) && lastMessage != "" || err == nil && !s.has(r.Hosts.For(t.Host).Said(lastMessage)) {
		return nil, errBehind
	}
	return s, err
}

// requestIfDue requests a capture if the scan is worth one. During the session's cooldown it adds the
// end of that to next instead.
func (r *Runner) requestIfDue(ctx context.Context, t spool.Trigger, s *scan, last bool, next *schedule) error {
	cfg := r.Config.Load()
	s.Login = triggerAccount(t)
	login, _ := r.loginFor(cfg, t.Host, t.Session, s.Login)
	free := r.drafterOf(cfg, t.Host, login) == config.DrafterExtract
	r.sightings.Note(ctx, t.Host, t.Session, s.Transcript, &s.found)
	r.sightings.Save(t.Session)
	worth := s.worth(cfg, free, last) || r.recurs(ctx, cfg, s, free)
	due := worth && (last || free && s.Stated() || r.cooled(t.Session))
	if s.trigger != t.ID {
		s.trigger = t.ID
		r.recordScores(t, s, due)
	}
	if !due {
		if worth {
			next.at(r.cooldownEnd(t.Session))
		}
		return nil
	}
	cmd := r.Ledger.As(events.Actor{Kind: events.ActorHook, Name: string(t.Kind), Session: t.Session})
	if p, err := project.Find(t.Launch); err == nil {
		cmd.Origin = api.OriginOf(p.Follow(t.Cwd))
	}
	parts, err := r.split(ctx, s, free)
	if err == nil {
		_, err = r.request(ctx, cmd, s, parts)
	}
	return err
}

func (r *Runner) session(id string) (s state.Session) {
	r.Ledger.Read(func(st *state.State) { s = st.Session(id) })
	return s
}

func (r *Runner) cooldownEnd(session string) time.Time {
	return r.session(session).Last.Time().Add(cooldown)
}

func (r *Runner) cooled(session string) bool { return !clock.Now().Before(r.cooldownEnd(session)) }

func (r *Runner) recordScores(t spool.Trigger, s *scan, due bool) {
	entry := activity.Entry{Type: "triage.score", Hook: string(t.Kind), Session: t.Session, Detail: "passed", Numbers: map[string]float64{}}
	if due {
		entry.Detail = "requested"
	}
	for category, score := range s.Scores() {
		entry.Numbers[string(category)] = score
	}
	r.Activity.Record(entry)
}

// request commits a request for each part of the scan, and starts the next scan. It returns the first.
func (r *Runner) request(ctx context.Context, cmd events.Command, s *scan, parts []events.Stretch) (events.Event, error) {
	done, err := r.Ledger.Write(ctx, func(*state.State) (requests []events.Event, _ error) {
		for _, part := range parts {
			requests = append(requests, requestFor(cmd, part))
		}
		return requests, nil
	})
	if err != nil {
		return events.Event{}, err
	}
	s.From, s.requested, s.Skipped = s.To, s.To, 0
	s.found, s.size = recur.Finder{}, 0
	s.Next()
	r.drafting.wake() // sooner than the consumer would
	return done[0], nil
}
