// Package capture turns conversations into memories. One Runner does all of it, in two loops:
//
//   - Triage reads the triggers that hooks leave in the spool, scores what is new in each transcript,
//     and appends a request to the journal where it finds something.
//   - Drafting consumes those requests. It drafts from each, and package pipeline records the steps.
//
// The loops run apart, so that a slow model delays no triage. Each sleeps until it is woken or something
// is due. Neither works while the journal takes no writes.
//
// The conversation is read from its transcript each time and never stored. A model is shown what a person or
// the assistant said, the assistant's commit messages and short excerpts of errors that recur, all redacted. Only
// those can be a draft's evidence.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/capture/pipeline"
	"daybook/internal/capture/recur"
	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/host/contract"
	"daybook/internal/ledger"
	"daybook/internal/lib/clock"
	"daybook/internal/model"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/transcript"
	"daybook/journal"
	"daybook/projections/state"
)

// Options are what a Runner works with. All but Retained and Idle are required.
type Options struct {
	Project   project.Project
	Hosts     contract.Set
	Journal   *journal.Journal
	Ledger    *ledger.Ledger
	Retriever Retriever
	Config    *config.Files
	Notices   notice.Board
	Activity  activity.Log
	Log       *slog.Logger
	Retained  *Retained
	Idle      IdleWork
}

// Retained is what a Runner leaves to the next one when the service opens its journal again. The zero
// value is ready to use.
type Retained struct {
	logins  logins
	results map[events.ID]result // by request
}

// A Runner captures the conversations of one project. It is safe for concurrent use.
type Runner struct {
	Options
	logins    *logins
	arrivals  arrivals
	limits    limits
	results   results
	sightings *recur.Index
	steps     pipeline.Pipeline

	triaging, drafting *loop
	// manual counts the calls of Now. The login that they bring is lent for their captures, and not for idle work.
	manual atomic.Int32

	// mu is held while a transcript is read. Of the hooks, only a Stop in inline mode waits for it.
	mu    sync.Mutex
	scans map[string]*scan          // by session
	asked map[string][]events.Event // by session: what inline mode has asked, and has yet to record
}

// New returns a Runner. The caller must call Run, and make the Runner a consumer of the journal.
func New(ctx context.Context, o Options) (*Runner, error) {
	o.Retained = cmp.Or(o.Retained, new(Retained))
	r := &Runner{Options: o, logins: &o.Retained.logins, scans: map[string]*scan{}, asked: map[string][]events.Event{}}
	r.sightings = recur.NewIndex(filepath.Join(o.Project.JournalDir, "sightings"), func(id string) transcript.Format { return o.Hosts.For(id) })
	r.triaging = newLoop(o.Log, r.triagePass, nil)
	r.drafting = newLoop(o.Log, r.draftPass, r.idlePass)
	r.steps = pipeline.Pipeline{Ledger: o.Ledger, Get: o.Journal.Get, Draft: r.draftOnce, Completed: o.Notices.Post, Failed: r.tellFailure}
	return r, r.restoreResults(ctx)
}

// Run works until ctx ends. It returns early, with the cause, if the journal has to be opened again.
func (r *Runner) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error)
	go func() { ended <- r.triaging.run(ctx) }()
	go func() { ended <- r.drafting.run(ctx) }()
	err := <-ended
	stop()
	return errors.Join(err, <-ended)
}

// Busy reports whether work would be delayed or lost if the process exited now.
func (r *Runner) Busy() bool {
	return r.triaging.busy.Load() || r.drafting.busy.Load() || r.results.onlyInMemory.Load()
}

// CatchUp returns once the triggers in the spool have been triaged, and the requests that are due have
// been worked on.
func (r *Runner) CatchUp(ctx context.Context) error { return r.catchUp(ctx, false) }

// catchUp is CatchUp. With force, no session waits for its cooldown.
func (r *Runner) catchUp(ctx context.Context, force bool) error {
	for _, h := range r.Hosts {
		defer r.endSession(noSession + h.Profile().ID)
	}
	if err := r.triaging.await(ctx, force); err != nil {
		return err
	}
	return r.drafting.await(ctx, false)
}

// Touch notes that a session is alive, with its login if the hook brought one, which names its host. Call it at every event.
func (r *Runner) Touch(session string, login host.Login, unattended bool) {
	if r.touchLogin(session, login, unattended) {
		r.drafting.wake() // a request may be waiting for a login like this one
	}
}

// ProvideLogin offers a terminal's login to the requests that wait for one like it. It is let go after
// the next CatchUp.
func (r *Runner) ProvideLogin(login host.Login) { r.touchLogin(noSession+login.Host(), login, false) }

// endSession lets triage release a session's login as soon as nothing needs it.
func (r *Runner) endSession(session string) {
	r.logins.end(session)
	r.triaging.wake()
}

// Name returns "capture". With Types, Handle and Park it makes a Runner a journal.Handler.
func (*Runner) Name() string { return pipeline.Name }

// Types returns the type of requests.
func (*Runner) Types() []events.Type { return []events.Type{events.CaptureRequested} }

// Handle returns once the requests that are due have been worked on, which includes the batch.
func (r *Runner) Handle(ctx context.Context, _ []events.Event) error {
	_ = r.drafting.await(ctx, false) // a failure belongs to its request, which stays open, and not to the batch
	return ctx.Err()
}

// Park records nothing, since Handle fails only when the service stops.
func (*Runner) Park(_ context.Context, _ events.Event, cause error) error { return cause }

// draftPass works on the requests that are due or, with force, on all that are open.
func (r *Runner) draftPass(ctx context.Context, force bool) (next schedule, err error) {
	defer r.dropRecordedResults()
	if err := r.Journal.ReadOnly(); err != nil {
		if force || r.requestIsDue() {
			return next, err
		}
		return next, nil
	}
	before := r.Journal.Head()
	err = r.steps.Work(ctx, force)
	r.tellAccountObstacle(ctx)
	if r.Journal.Head() != before {
		r.triaging.wake() // a login may no longer be needed
		if err == nil && !r.failing() {
			r.Notices.ClearGroup(failures)
		}
	}
	now := events.At(clock.Now())
	for _, request := range r.openRequests() {
		if request.Retry > now {
			next.at(request.Retry.Time())
		}
	}
	return next, err
}

func (r *Runner) openRequests() (open []state.Request) {
	r.Ledger.Read(func(s *state.State) { open = s.Requests() })
	return open
}

func (r *Runner) requestIsDue() bool {
	now := events.At(clock.Now())
	return slices.ContainsFunc(r.openRequests(), func(request state.Request) bool { return request.Due(now) })
}

// failures is the group of notices about requests that have failed and are still open.
const failures = "capture-failed"

func (r *Runner) failing() bool {
	return slices.ContainsFunc(r.openRequests(), func(request state.Request) bool { return request.Failures > 0 })
}

func (r *Runner) tellFailure(cause string) {
	day := model.Today().Day
	text := fmt.Sprintf(`Capture failed on %s: %s.`, day, cause)
	if r.failing() {
		r.Notices.Raise(failures+":"+day+cause, text+` "daybook capture" tries again now.`)
	} else { // The failure has closed its request, so nothing lasts.
		r.Notices.Post(text)
	}
}
