// Package session is the service's side of the hooks. It follows the sessions of a project, and decides
// what the model and the user hear at each event. It knows no host.
//
// A fault in one part of an answer does not cost the others: recall and verdicts go on when the journal
// cannot be written.
package session

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/host/contract"
	"daybook/internal/ledger"
	"daybook/internal/lib/plain"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall"
)

const (
	maxNotices     = 5 // from the board, in one reply
	maxNoticeChars = 1000
)

// Options are what a Handler works with. All are required.
type Options struct {
	Hosts    contract.Set
	Project  project.Project
	Ledger   *ledger.Ledger
	Recaller *recall.Recaller
	Config   func() *config.Config
	Notices  notice.Board
	Activity activity.Log
	// Housekeep is called whenever a session starts, with the event of that.
	Housekeep func(ctx context.Context, e *host.Event)
}

// A Handler answers the hooks of all sessions of one project. It is safe for concurrent use.
type Handler struct {
	opts     Options
	live     *liveSessions
	launches launches
	writes   *agentWrites
	loaded   sync.Map // a recall.Loaded for each start
}

// New returns a Handler that knows which sessions were live, and what the user had been told, when the
// last one stopped. Call it before anything else writes to the ledger.
func New(o Options) *Handler {
	dir := o.Project.JournalDir
	return &Handler{opts: o, live: openLiveSessions(dir), writes: openAgentWrites(dir, o.Ledger)}
}

// Live reports whether a session is still going on.
func (h *Handler) Live(session string) bool { return h.live.has(session) }

// Handle answers one event. It fails only when the next service can give a better answer.
func (h *Handler) Handle(ctx context.Context, e *host.Event) (host.Reply, error) {
	started := time.Now()
	reply, err := h.answer(ctx, e)
	if reply.ExtendDeadline == 0 { // otherwise the hook is about to send the event again
		h.record(e, activity.Entry{Type: "hook", Millis: time.Since(started).Seconds() * 1000})
	}
	return forSession(e, reply), err
}

func (h *Handler) answer(ctx context.Context, e *host.Event) (reply host.Reply, err error) {
	if e.Kind == host.Prompt { // the person is waiting, so the disk is written while recall runs
		var noting sync.WaitGroup
		noting.Go(func() { h.live.observe(e) })
		defer noting.Wait()
	} else {
		h.live.observe(e)
	}
	h.track(ctx, e)
	var notices []string
	var commands [][]string
	switch e.Kind {
	case host.SessionStart:
		if notices, err = h.start(ctx, e); err != nil {
			return host.Reply{}, err
		}
	case host.BeforeTool:
		reply, commands = h.guard(e)
	case host.Permission:
		h.guard(e) // for the record
	case host.AfterTool:
		if e.Tool.Kind == host.Shell { // for a host that adds no context before a tool
			commands = readShell(h.projectOf(e), h.profile(e), e).Commands
		}
	}
	recalled := h.recall(ctx, e, commands)
	if recalled.Extension > 0 {
		return host.Reply{ExtendDeadline: recalled.Extension}, nil
	}
	if recalled.Stop {
		reply = host.Denial(recalled.ForModel)
	} else {
		reply.Context = recalled.ForModel
	}
	if recalled.ForUser != "" && !e.NoNotice {
		notices = append(notices, recalled.ForUser)
	}
	if e.CanNotifyUser() && !e.Abandoned() { // a notice is handed out only once
		notices = append(notices, h.writes.take(ctx)...)
		notices = append(notices, h.opts.Notices.Take(maxNotices)...)
	}
	reply.Message = message(notices)
	return reply, nil
}

// start brings the project up to date for a new session. It returns the notices that cannot go through
// the board, because the fault that they tell of may be a full disk.
func (h *Handler) start(ctx context.Context, e *host.Event) (notices []string, err error) {
	p, findErr := project.Find(e.Launch)
	switch err := h.opts.Ledger.AdoptEditsIn(ctx, p.Worktree); {
	case errors.Is(err, context.Canceled), errors.Is(err, events.ErrDamaged):
		return nil, err
	case err != nil:
		notices = append(notices, "Edits to the files in "+project.MemoryDir+" could not be taken in, so this session starts without them: "+err.Error())
	}
	h.opts.Housekeep(ctx, e)
	h.loaded.Delete(startOf(e)) // the host has just read its files anew
	h.suggestInit(e)
	h.opts.Notices.RaiseOnly("config", h.opts.Config().Warnings)
	if findErr == nil && p.StrayWarning() != "" {
		h.opts.Notices.Raise("stray:"+e.Launch, p.StrayWarning())
	} else {
		h.opts.Notices.Clear("stray:" + e.Launch)
	}
	return notices, nil
}

func (h *Handler) profile(e *host.Event) host.Profile { return h.opts.Hosts.For(e.Host).Profile() }

func (h *Handler) record(e *host.Event, entry activity.Entry) {
	entry.Hook, entry.Session = string(e.Kind), e.Session
	h.opts.Activity.Record(entry)
}

// message puts each notice on a line of its own.
func message(notices []string) string {
	lines := make([]string, len(notices))
	for i, text := range notices {
		lines[i] = "daybook: " + plain.Clip(plain.Line(text), maxNoticeChars)
	}
	return strings.Join(lines, "\n")
}
