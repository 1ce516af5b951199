package recall

import (
	"context"
	"strconv"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/lib/plain"
	"daybook/internal/recall/injected"
	"daybook/internal/secrets"
	"daybook/projections/state"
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
	skipInjected     = "already_given"
	skipJudge        = "judge_declined"
	skipBudget       = "over_budget"
	skipLate         = "too_late"
)

// An offer is the memories that suit an occasion, best first, whether or not the model has them.
type offer struct {
	intro string // tells the model why it gets them
	items []item
	limit int // on how many are given, if not zero

	// prepare readies an item to be shown. It is called only for those that may fit, since a briefing can have thousands.
	prepare func(item) item
	// unmerged gives an item's branch, also for the titles of the index, which are not prepared.
	unmerged func(*events.Memory) string

	briefing bool             // it carries all items, each in as much detail as there is room for
	index    []*events.Memory // whose titles follow the items of a briefing

	skip      string        // why there are no items, if not for want of a match
	extension time.Duration // see Answer.Extension
}

// inject renders what the context does not have yet, and notes that it now does.
func (r *Recaller) inject(ctx context.Context, o occasion, found offer, budget int) (Answer, activity.Entry) {
	skipped := func(why string) (Answer, activity.Entry) {
		return Answer{}, activity.Entry{Type: typeSkip, Detail: why}
	}
	switch {
	case found.skip != "":
		return skipped(found.skip)
	case len(found.items) == 0 && len(found.index) == 0:
		return skipped(skipNoMatch)
	case o.late():
		return skipped(skipLate)
	}
	if o.Loaded != nil {
		found = o.Loaded().leaveOut(found)
	}
	r.injecting.Lock()
	defer r.injecting.Unlock()
	has := r.injected.Of(o.Context)
	found.items = newItems(found, has)
	if has.Indexed {
		found.index = nil
	}
	if len(found.items) == 0 && len(found.index) == 0 {
		return skipped(skipInjected)
	}
	ctx, cancel := context.WithTimeout(ctx, o.patience())
	defer cancel()
	here := r.checkout(o)
	branch, _ := here.Head()
	found.unmerged = r.branches.Unmerged(ctx, branch)
	found.prepare = func(it item) item {
		if !it.Personal { // its files and its branch are no one project's
			it.stale, it.unmerged = r.stale.Files(here.Worktree, it.Memory), found.unmerged(it.Memory)
		}
		r.readHome(it.Memory, func(s *state.State) { it.replaced = s.Replaced(it.Memory) })
		it.Memory = secrets.Memory(it.Memory) // an earlier release may have stored one
		it.path = r.viewPath(it.Memory, o.Cwd)
		return it
	}

	layOut := layOutMatches
	if found.briefing {
		layOut = layOutBriefing
	}
	p := layOut(found, budget)
	// A budget counts characters. For a host that counts bytes, it shrinks by as much as the page is too long.
	for o.Limit.Bytes && budget > 0 && len(p.String()) > o.Limit.Size {
		budget = min(budget, length(p.String())) * o.Limit.Size / (len(p.String()) + 1)
		p = layOut(found, budget)
	}
	if len(p.items) == 0 && p.index == "" {
		return skipped(skipBudget)
	}
	if o.OnlyStop && !p.stops() {
		return skipped(skipNoMatch)
	}
	answer := Answer{ForModel: p.String(), Stop: p.stops()}
	if o.cfg.Retrieval.Announce && !found.briefing && !answer.Stop { // the host shows the reason for a stop itself
		answer.ForUser = announcement(p.items)
	}
	entry := activity.Entry{Type: typeInject, Numbers: map[string]float64{"chars": float64(length(answer.ForModel))}}
	for _, it := range p.items {
		if found.briefing && isRule(it.Memory) && it.isCut() { // a prompt may still get the rest
			it.form = injected.Line
		}
		r.injected.Add(o.Context, it.Memory, it.form)
		entry.Memories = append(entry.Memories, activity.Scored{Key: it.Key, Score: it.score})
	}
	for _, it := range found.items { // the next try goes through, even if not every rule had room
		if answer.Stop && it.form == injected.Refusal && !r.injected.Of(o.Context).Has(it.Memory, it.form) {
			r.injected.Add(o.Context, it.Memory, it.form)
		}
	}
	if p.index != "" {
		r.injected.AddIndex(o.Context)
	}
	return answer, entry
}

// newItems returns the items that would tell a context something new.
func newItems(found offer, has injected.History) (items []item) {
	for _, it := range found.items {
		if found.limit > 0 && len(items) == found.limit {
			break
		}
		if !has.Has(it.Memory, it.form) {
			items = append(items, it)
		}
	}
	return items
}

// announcement names the memories that came in full, in one short line.
func announcement(items []item) string {
	const named, longest = 3, 50
	var titles []string
	for _, it := range items {
		if it.form >= injected.Full {
			titles = append(titles, `"`+plain.Clip(plain.Line(it.Record.Title), longest)+`"`)
		}
	}
	switch {
	case len(titles) == 0:
		return ""
	case len(titles) > named:
		return "recalled " + strings.Join(titles[:named], ", ") + " and " + strconv.Itoa(len(titles)-named) + " more"
	}
	return "recalled " + strings.Join(titles, ", ")
}
