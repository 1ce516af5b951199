package agents

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"daybook/events"
)

// A Summary is the runs of some sessions, and what each session's add up to.
type Summary struct {
	Runs     []Run     `json:"runs"`     // by session, and within one as they began
	Sessions []Session `json:"sessions"` // the most recently active first
}

// A Session is how the agents of one session did.
type Session struct {
	ID        string `json:"id"`
	Issue     int    `json:"issue,omitempty"`
	StartedAt Time   `json:"started_at"`
	Runs      int    `json:"runs"`
	Retries   int    `json:"retries"`
	// Agents are the steps of the pipeline, in order, and then the other agents that ran.
	Agents   []Step    `json:"agents"`
	Progress *Progress `json:"progress,omitempty"` // if a pipeline is configured

	Overlaps     []Overlap `json:"overlaps"`
	WorkSeconds  float64   `json:"work_seconds"`  // of all runs, had they gone one after another
	SavedSeconds float64   `json:"saved_seconds"` // by the overlaps
}

// A Step is where one agent stands: running while any run of it is, else as its latest run ended.
type Step struct {
	Agent  string `json:"agent"`
	Status Status `json:"status"`
	Runs   int    `json:"runs"`
}

// Progress counts the pipeline's completed steps. Repeating a step adds nothing.
type Progress struct {
	Done    int `json:"done"`
	Total   int `json:"total"`
	Percent int `json:"percent"`
	// RemainingSeconds is absent until some run has completed, since it is judged from those.
	RemainingSeconds *float64 `json:"remaining_seconds,omitempty"`
}

// An Overlap is a period in which several runs went on in parallel.
type Overlap struct {
	Runs         []string `json:"runs"`
	Agents       []string `json:"agents"` // of each run
	StartedAt    Time     `json:"started_at"`
	Seconds      float64  `json:"duration_seconds"`
	SavedSeconds float64  `json:"saved_seconds"`
}

// Sessions returns the sessions that have agent events, the most recently active first.
func (h *History) Sessions() []string {
	return slices.SortedFunc(maps.Keys(h.sessions), func(a, b string) int {
		return cmp.Compare(h.sessions[b].last, h.sessions[a].last)
	})
}

// Summarize describes the given sessions as they stand at now. One without events is left out.
func (h *History) Summarize(sessions, pipeline []string, now time.Time) Summary {
	summary, all, usual := Summary{Runs: []Run{}, Sessions: []Session{}}, h.bySession(Time(events.At(now))), h.meanDurations()
	for _, id := range sessions {
		facts, runs := h.sessions[id], all[id]
		if facts == nil {
			continue
		}
		s := Session{ID: id, Issue: facts.issue, StartedAt: facts.first, Runs: len(runs), Agents: steps(runs, pipeline)}
		var work, saved time.Duration
		for _, run := range runs {
			work += run.length
			s.Retries += min(run.Attempt-1, 1)
		}
		s.Overlaps, saved = overlaps(runs)
		s.WorkSeconds, s.SavedSeconds = seconds(work), seconds(saved)
		if len(pipeline) > 0 {
			s.Progress = progress(s.Agents[:len(pipeline)], runs, usual)
		}
		summary.Runs, summary.Sessions = append(summary.Runs, runs...), append(summary.Sessions, s)
	}
	return summary
}

// StatusOf returns where an agent stands in the session.
func (s *Session) StatusOf(agent string) Status {
	if i := slices.IndexFunc(s.Agents, func(step Step) bool { return step.Agent == agent }); i >= 0 {
		return s.Agents[i].Status
	}
	return Pending
}

func steps(runs []Run, pipeline []string) []Step {
	all := []Step{}
	for _, agent := range pipeline {
		all = append(all, Step{Agent: agent, Status: Pending})
	}
	for _, run := range runs {
		i := slices.IndexFunc(all, func(s Step) bool { return s.Agent == run.Agent })
		if i < 0 {
			i, all = len(all), append(all, Step{Agent: run.Agent})
		}
		all[i].Runs++
		if all[i].Status != Running {
			all[i].Status = run.Status
		}
	}
	return all
}

// meanDurations returns the mean length of each agent's completed runs in any session, and under "" that
// of all of them.
func (h *History) meanDurations() map[string]time.Duration {
	usual, counts := map[string]time.Duration{}, map[string]time.Duration{}
	for _, run := range h.runs {
		if run.Status == Completed && run.StartedAt != 0 {
			for _, agent := range []string{run.Agent, ""} {
				usual[agent] += run.EndedAt.since(run.StartedAt)
				counts[agent]++
			}
		}
	}
	for agent, n := range counts {
		usual[agent] /= n
	}
	return usual
}

func progress(pipeline []Step, runs []Run, usual map[string]time.Duration) *Progress {
	spent := map[string]time.Duration{}
	for _, run := range runs {
		if run.Status == Running {
			spent[run.Agent] = run.length
		}
	}
	p, left := &Progress{Total: len(pipeline)}, time.Duration(0)
	for _, step := range pipeline {
		if step.Status == Completed {
			p.Done++
		} else {
			left += max(0, cmp.Or(usual[step.Agent], usual[""])-spent[step.Agent])
		}
	}
	p.Percent = 100 * p.Done / p.Total
	if len(usual) > 0 {
		p.RemainingSeconds = new(seconds(left))
	}
	return p
}

// overlaps returns the overlaps and the time that they saved in all. It leaves interrupted runs out,
// since nobody knows when they stopped working.
func overlaps(runs []Run) (groups []Overlap, saved time.Duration) {
	groups = []Overlap{}
	var end Time
	var savedBefore time.Duration
	for _, run := range runs {
		if run.length == 0 || run.Status == Interrupted {
			continue
		}
		if run.StartedAt >= end {
			groups, savedBefore = append(groups, Overlap{StartedAt: run.StartedAt}), saved
		}
		saved += min(run.length, end.since(run.StartedAt))
		end = max(end, run.StartedAt+Time(run.length.Milliseconds()))
		g := &groups[len(groups)-1]
		g.Runs, g.Agents = append(g.Runs, run.ID), append(g.Agents, run.Agent)
		g.Seconds, g.SavedSeconds = seconds(end.since(g.StartedAt)), seconds(saved-savedBefore)
	}
	return slices.DeleteFunc(groups, func(g Overlap) bool { return len(g.Runs) < 2 }), saved
}
