package hooks

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/api/hookapi"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/project"
	"daybook/internal/recall/given"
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
	typeHook   = "hook"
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

// A recaller decides which memories the model is given, at each moment that has some.
type recaller struct {
	ledger  *ledger.Ledger
	stale   *stale.Checker
	given   *given.Log
	prompts recentPrompts

	// giving is held from asking what a context has until adding to it, since tools run in parallel.
	giving sync.Mutex
}

func newRecaller(l *ledger.Ledger, checker *stale.Checker) *recaller {
	return &recaller{ledger: l, stale: checker, given: given.Open(filepath.Join(l.Project.JournalDir, "cache", "given"))}
}

// An occasion is one hook event, with the settings in force.
type occasion struct {
	*hookapi.Request
	cfg *config.Config
}

func (o occasion) context() given.Context {
	return given.Context{Session: o.Input.Session, Agent: o.Input.AgentID}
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

// answer returns the context for an event, if any, or else how much longer it needs to choose that.
func (r *recaller) answer(ctx context.Context, request *hookapi.Request) (text string, patience time.Duration) {
	defer r.stale.Nudge()
	started, o := time.Now(), occasion{Request: request}
	in := &request.Input
	if in.Event == hookapi.PreCompact || in.Event == hookapi.SessionStart && (in.Source == "compact" || in.Source == "clear") {
		r.given.Forget(o.context())
	}
	choose, settings := r.moment(in)
	if choose == nil {
		return "", 0
	}
	o.cfg = r.ledger.Config()
	moment, found := settings(&o.cfg.Retrieval), offer{skip: skipOff}
	if o.cfg.Retrieval.Enabled && o.cfg.Retrieval.MaxInject > 0 && moment.Enabled {
		found = choose(ctx, o)
	}
	if found.patience > 0 {
		return "", found.patience
	}
	text, entry := r.give(o, found, moment.MaxChars)
	if in.Event == hookapi.UserPromptSubmit {
		entry.Ref = r.prompts.add(in.Prompt)
	}
	r.record(in, started, entry)
	return text, 0
}

type (
	chooser  func(context.Context, occasion) offer
	settings func(*config.Retrieval) config.Moment
)

// moment returns how memories are chosen at an event, or nil if none are.
func (r *recaller) moment(in *hookapi.Input) (chooser, settings) {
	switch in.Event {
	case hookapi.UserPromptSubmit:
		return r.forPrompt, func(c *config.Retrieval) config.Moment { return c.Prompts }
	case hookapi.SessionStart:
		return r.briefing, func(c *config.Retrieval) config.Moment { return c.Briefing }
	case hookapi.SubagentStart:
		return r.forSubagent, func(c *config.Retrieval) config.Moment { return c.Subagents }
	case hookapi.PostToolUseFailure:
		return r.forFailure, func(c *config.Retrieval) config.Moment { return c.Failures }
	case hookapi.PostToolUse:
		if in.ToolInput.File != "" || in.ToolInput.Notebook != "" {
			return r.forFile, func(c *config.Retrieval) config.Moment { return c.Files }
		}
	}
	return nil, nil
}

// give renders what the context does not have yet, and notes that it now does.
func (r *recaller) give(o occasion, found offer, budget int) (string, activity.Entry) {
	skipped := func(why string) (string, activity.Entry) { return "", activity.Entry{Type: typeSkip, Detail: why} }
	switch {
	case found.skip != "":
		return skipped(found.skip)
	case len(found.cards) == 0:
		return skipped(skipNoMatch)
	case o.Abandoned():
		return skipped(skipLate)
	}
	worktree := r.checkout(o).Worktree
	r.giving.Lock()
	defer r.giving.Unlock()
	has, limit := r.given.Has(o.context()), budget/smallestCard
	if found.limit > 0 {
		limit = min(limit, found.limit)
	}
	var cards []card
	for _, c := range found.cards {
		if len(cards) < limit && !has(c.Memory) {
			c.path, c.stale = r.viewPath(c.Record, o.Input.Cwd), r.stale.Files(worktree, c.Memory)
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
		r.given.Add(o.context(), c.Memory)
		entry.Memories = append(entry.Memories, activity.Scored{Key: c.Key, Score: c.Score})
	}
	return text, entry
}

func (r *recaller) record(in *hookapi.Input, started time.Time, e activity.Entry) {
	e.Hook, e.Session, e.Millis = in.Event, in.Session, time.Since(started).Seconds()*1000
	r.ledger.Activity.Record(e)
}

// checkout returns the worktree that a session is in now, which need not be where it started.
func (r *recaller) checkout(o occasion) project.Project {
	for _, dir := range []string{o.Input.Cwd, o.Launch} {
		if p, ok := r.within(dir); ok {
			return p
		}
	}
	return r.ledger.Project
}

// within returns the project as seen from dir, and whether dir is in one of its worktrees.
func (r *recaller) within(dir string) (project.Project, bool) {
	if own := r.ledger.Project; dir == own.Launch {
		return own, true
	} else if !filepath.IsAbs(dir) {
		return project.Project{}, false
	}
	p, err := project.Find(dir)
	return p, err == nil && p.Root == r.ledger.Project.Root
}

// viewPath returns a path to a record's view that opens from the session's directory.
func (r *recaller) viewPath(record *events.Record, cwd string) string {
	path := views.PlaceOf(record).Path()
	if root := r.ledger.Project.Root; filepath.Clean(cwd) != root {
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
