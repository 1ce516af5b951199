package recall

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/project"
	"daybook/projections/state"
	"daybook/projections/views"
)

// authorTimeout bounds how long the start of a session waits for git to say who committed the summaries.
const authorTimeout = 500 * time.Millisecond

// summariesFor returns the summaries from a branch, and then those whose branch is not known, each the latest first.
// It leaves out those that came from a team's server, which are of sessions on other devices.
func summariesFor(s *state.State, keep state.Filter, branch string) (summaries []*events.Memory) {
	for _, branch := range slices.Compact([]string{branch, ""}) {
		first := len(summaries)
		for m := range s.In(events.CategorySessionSummary) {
			if keep(m) && !m.Entered.Pulled && m.Origin.Branch == branch {
				summaries = append(summaries, m)
			}
		}
		slices.SortFunc(summaries[first:], newestFirst)
	}
	return summaries
}

// summaryOwners tells the user's summaries from those that teammates have committed.
type summaryOwners struct {
	own sync.Map // from a revision's id to git's answer
}

// firstOwn returns the first of some summaries that is the user's, or nil. One that git cannot vouch for is not.
func (o *summaryOwners) firstOwn(ctx context.Context, p project.Project, summaries []*events.Memory) *events.Memory {
	ctx, cancel := context.WithTimeout(ctx, authorTimeout)
	defer cancel()
	for _, m := range summaries {
		if m.Entered.By != events.ActorFile || m.Origin.Commit == "" || !p.HasCheckout() || o.isOwn(ctx, p, m) {
			return m
		}
	}
	return nil
}

func (o *summaryOwners) isOwn(ctx context.Context, p project.Project, m *events.Memory) bool {
	if own, known := o.own.Load(m.Head.ID); known {
		return own.(bool)
	}
	others, err := committedByAnother(ctx, p, m)
	if err == nil {
		o.own.Store(m.Head.ID, !others)
	}
	return err == nil && !others
}

// committedByAnother reports whether the commit at which m was adopted has its file from someone other than the user.
func committedByAnother(ctx context.Context, p project.Project, m *events.Memory) (bool, error) {
	file := []string{"--end-of-options", m.Origin.Commit, "--", views.PlaceOf(m.Record).Path()}
	listed, err := p.Git(ctx, "", append([]string{"ls-tree"}, file...)...)
	if err != nil || listed == "" {
		return false, err
	}
	commit, err := p.Git(ctx, "", append([]string{"log", "-1", "--no-show-signature", "--format=%an <%ae>%n%P"}, file...)...)
	if err != nil {
		return false, err
	}
	user, err := p.Git(ctx, "", "var", "GIT_AUTHOR_IDENT")
	author, parents, _ := strings.Cut(strings.TrimSpace(commit), "\n")
	cutOff := parents == "" && p.Shallow() // That commit seems to have added every file.
	return cutOff || !strings.HasPrefix(user, author+" "), err
}
