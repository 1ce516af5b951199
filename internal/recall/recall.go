// Package recall decides which memories the model is given at each moment of a session, and writes
// them out for it. It knows no host: a Request says what happened in neutral terms.
//
// Stored text reaches the model escaped, once in each context, and never past the moment's budget.
package recall

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/recall/injected"
	"daybook/internal/recall/stale"
	"daybook/projections/state"
	"daybook/projections/views"
)

// The types of activity that recall records.
const (
	typeInject = "retrieval.inject"
	typeSkip   = "retrieval.skip"
	typeJudge  = "judge.evaluate"
	typeFailed = "judge.error"
)

// Why the model was given nothing.
const (
	skipOff          = "disabled"
	skipEmpty        = "empty_prompt"
	skipNotification = "task_notification"
	skipCommand      = "slash_command"
	skipNoMatch      = "no_match"
	skipGiven        = "already_given"
	skipJudge        = "judge_declined"
	skipBudget       = "over_budget"
	skipLate         = "too_late"
)

// Options are what a Recaller works with.
type Options struct {
	Project   project.Project
	Ledger    *ledger.Ledger
	Retriever Retriever
	Config    func() *config.Config
	Notices   notice.Board
	Activity  activity.Log
	Stale     *stale.Checker
}

// A Recaller serves all sessions of one project. It is safe for concurrent use.
type Recaller struct {
	project   project.Project
	ledger    *ledger.Ledger
	retriever Retriever
	config    func() *config.Config
	notices   notice.Board
	activity  activity.Log
	stale     *stale.Checker
	given     *injected.Log
	prompts   recentPrompts

	// giving is held from asking what a context has until adding to it, since tools run in parallel.
	giving sync.Mutex
}

// New returns a Recaller that knows what the last one injected.
func New(o Options) *Recaller {
	return &Recaller{
		project: o.Project, ledger: o.Ledger, retriever: o.Retriever, config: o.Config, activity: o.Activity, stale: o.Stale,
		notices: o.Notices, given: injected.Open(filepath.Join(o.Project.JournalDir, "cache", "given")),
	}
}

// Close keeps what the next Recaller has to know.
func (r *Recaller) Close() { r.given.Save() }

// Forget notes that a context has lost what it was given, as at compaction.
func (r *Recaller) Forget(c Context) { r.given.Forget(c) }

// An occasion is a request, with the settings in force.
type occasion struct {
	*Request
	cfg *config.Config
}

// An offer is the memories that suit an occasion, best first, whether or not the model has them.
type offer struct {
	intro string // tells the model why it gets them
	cards []card
	limit int    // on how many are given, if not zero
	skip  string // why there are no cards, if not for want of a match
	// patience, if set, asks the hook to call again and wait this much longer.
	patience time.Duration
}

// Recall answers a request.
func (r *Recaller) Recall(ctx context.Context, request *Request) Answer {
	defer r.stale.Nudge()
	started, o := time.Now(), occasion{request, r.config()}
	choose, moment := r.moment(o)
	if o.MaxChars > 0 {
		moment.MaxChars = min(moment.MaxChars, o.MaxChars)
	}
	found := offer{skip: skipOff}
	if o.cfg.Retrieval.Enabled && o.cfg.Retrieval.MaxInject > 0 && moment.Enabled {
		found = choose(ctx, o)
	}
	if found.patience > 0 {
		return Answer{Extension: found.patience}
	}
	text, entry := r.give(o, found, moment.MaxChars)
	if o.Moment == AtPrompt {
		entry.Ref = r.prompts.add(o.Text)
	}
	r.record(request, started, entry)
	return Answer{ForModel: text}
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
	}
	return nil, config.Moment{}
}

// give renders what the context does not have yet, and notes that it now does.
func (r *Recaller) give(o occasion, found offer, budget int) (string, activity.Entry) {
	skipped := func(why string) (string, activity.Entry) { return "", activity.Entry{Type: typeSkip, Detail: why} }
	switch {
	case found.skip != "":
		return skipped(found.skip)
	case len(found.cards) == 0:
		return skipped(skipNoMatch)
	case o.late():
		return skipped(skipLate)
	}
	worktree := r.checkout(o).Worktree
	r.giving.Lock()
	defer r.giving.Unlock()
	has, limit := r.given.Has(o.Context), budget/smallestCard
	if found.limit > 0 {
		limit = min(limit, found.limit)
	}
	var cards []card
	for _, c := range found.cards {
		if len(cards) < limit && !has(c.Memory) {
			c.path, c.stale = r.viewPath(c.Record, o.Cwd), r.stale.Files(worktree, c.Memory)
			cards = append(cards, c)
		}
	}
	if len(cards) == 0 {
		return skipped(skipGiven)
	}
	text, shown := render(found.intro, cards, budget)
	if len(shown) == 0 {
		return skipped(skipBudget)
	}
	entry := activity.Entry{Type: typeInject, Numbers: map[string]float64{"chars": float64(length(text))}}
	for _, c := range shown {
		r.given.Add(o.Context, c.Memory)
		entry.Memories = append(entry.Memories, activity.Scored{Key: c.Key, Score: c.Score})
	}
	return text, entry
}

func (r *Recaller) record(in *Request, started time.Time, e activity.Entry) {
	e.Hook, e.Session, e.Millis = in.Hook, in.Session, time.Since(started).Seconds()*1000
	r.activity.Record(e)
}

// checkout returns the worktree that a session is in now, which need not be where it started.
func (r *Recaller) checkout(o occasion) project.Project {
	for _, dir := range []string{o.Cwd, o.Launch} {
		if p, ok := r.within(dir); ok {
			return p
		}
	}
	return r.project
}

// within returns the project as seen from dir, and whether dir is in one of its worktrees.
func (r *Recaller) within(dir string) (project.Project, bool) {
	if own := r.project; dir == own.Launch {
		return own, true
	} else if !filepath.IsAbs(dir) {
		return project.Project{}, false
	}
	p, err := project.Find(dir)
	return p, err == nil && p.Root == r.project.Root
}

// viewPath returns a path to a record's view that opens from the session's directory.
func (r *Recaller) viewPath(record *events.Record, cwd string) string {
	path := views.PlaceOf(record).Path()
	if root := r.project.Root; filepath.Clean(cwd) != root {
		return filepath.Join(root, path)
	}
	return path
}

func cardsOf(hits []state.Hit) []card {
	cards := make([]card, len(hits))
	for i, hit := range hits {
		cards[i].Hit = hit
	}
	return cards
}
