// Package recall decides which memories the model is given at each moment of a session, and writes
// them out for it. It knows no host: a Request says what happened in neutral terms.
//
// Stored text reaches the model escaped, once in each context, and never past the moment's budget. It is
// marked as data, unless it is a rule in this user's own words.
package recall

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"daybook/internal/activity"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall/branches"
	"daybook/internal/recall/injected"
	"daybook/internal/recall/personal"
	"daybook/internal/recall/rank"
	"daybook/internal/recall/stale"
	"daybook/projections/state"
)

// A Retriever finds the memories that fit a text. It is never called with the ledger's write lock held.
// When its context ends, it answers with what it has.
type Retriever interface {
	Retrieve(ctx context.Context, q rank.Query) rank.Result
	// Read prepares a text to be the topic of later queries.
	Read(ctx context.Context, text string, keep state.Filter) *rank.Reading
}

// Options are what a Recaller works with.
type Options struct {
	Project   project.Project
	Ledger    *ledger.Ledger
	Personal  *personal.Reader
	Retriever Retriever
	Config    func() *config.Config
	Notices   notice.Board
	Activity  activity.Log
	Stale     *stale.Checker
	Branches  *branches.Checker
	Log       *slog.Logger
}

// A Recaller serves all sessions of one project. It is safe for concurrent use.
type Recaller struct {
	project   project.Project
	ledger    *ledger.Ledger
	personal  *personal.Reader
	retriever Retriever
	config    func() *config.Config
	notices   notice.Board
	activity  activity.Log
	stale     *stale.Checker
	branches  *branches.Checker
	log       *slog.Logger

	injected      *injected.Log
	prompts       recentPrompts
	conversations conversations
	summaryOwners summaryOwners

	// injecting is held from asking what a context has until adding to it, since tools run in parallel.
	injecting sync.Mutex
}

// New returns a Recaller that knows what the last one injected.
func New(o Options) *Recaller {
	return &Recaller{
		project: o.Project, ledger: o.Ledger, personal: o.Personal, retriever: o.Retriever, config: o.Config,
		notices: o.Notices, activity: o.Activity, stale: o.Stale, branches: o.Branches, log: o.Log,
		injected: injected.Open(filepath.Join(o.Project.JournalDir, "cache", "given")),
	}
}

// Close keeps what the next Recaller has to know.
func (r *Recaller) Close() {
	r.conversations.readers.Wait()
	r.injected.Save()
}

// Forget notes that a context has lost what it was given, as at compaction.
func (r *Recaller) Forget(c Context) { r.injected.Forget(c) }

// An occasion is a request, with the settings in force.
type occasion struct {
	*Request
	cfg *config.Config
}

// Recall answers a request.
func (r *Recaller) Recall(ctx context.Context, request *Request) Answer {
	if request.OnlyStop && request.Moment != AtCommand {
		return Answer{}
	}
	defer r.stale.Nudge()
	started, o := time.Now(), occasion{request, r.config()}
	choose, moment := r.moment(o)
	if o.Limit.Size > 0 {
		moment.MaxChars = min(moment.MaxChars, o.Limit.Size)
	}
	found := offer{skip: skipOff}
	if isOn(o.cfg, moment) {
		found = r.withoutOverridden(choose(ctx, o), Filter(o.cfg))
	}
	if found.extension > 0 {
		return Answer{Extension: found.extension}
	}
	answer, entry := r.inject(ctx, o, found, moment.MaxChars)
	if o.Moment == AtPrompt {
		entry.Ref = r.prompts.add(o.Text)
		r.conversations.beginTurn(request)
	}
	if o.Moment != AtCommand || entry.Type == typeInject { // most commands recall nothing, which is no news
		r.record(request, started, entry)
	}
	return answer
}

func isOn(cfg *config.Config, moment config.Moment) bool {
	return cfg.Retrieval.Enabled && cfg.Retrieval.MaxInject > 0 && moment.Enabled
}

// moment returns how memories are chosen at an occasion, and the settings for that.
func (r *Recaller) moment(o occasion) (func(context.Context, occasion) offer, config.Moment) {
	switch cfg := &o.cfg.Retrieval; o.Moment {
	case AtPrompt:
		return r.forPrompt, cfg.Prompts
	case AtStart:
		return r.briefing, cfg.Briefing
	case AtSubagent:
		return r.forSubagent, cfg.Subagents
	case AtFailure:
		return r.forFailure, cfg.Failures
	case AtFile:
		return r.forFile, cfg.Files
	case AtCommand:
		return r.forCommands, cfg.Commands
	}
	return nil, config.Moment{}
}

func (r *Recaller) record(in *Request, started time.Time, e activity.Entry) {
	e.Hook, e.Session, e.Millis = in.Hook, in.Session, time.Since(started).Seconds()*1000
	r.activity.Record(e)
}
