// Package agents is the agent tracker: the runs that a journal's agent.* events describe, what they
// add up to in each session, and the rules that decide which run a new event belongs to.
//
// Only the Index is kept in memory and in snapshots. It holds no text and has a fixed size, so an
// erased message is gone at once and start-up does not grow with the number of runs.
package agents

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"daybook/events"
)

// A Status is where a run stands.
type Status string

// Only a step of the pipeline can be pending.
const (
	Pending     Status = "pending"
	Running     Status = "running"
	Completed   Status = "completed"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
)

var endings = map[events.Type]Status{
	events.AgentCompleted: Completed, events.AgentFailed: Failed, events.AgentInterrupted: Interrupted,
}

// lostAfter is how long a subagent may run before we assume that its session died.
const lostAfter = 24 * time.Hour

// A Run is one agent's work on one task.
type Run struct {
	ID      string `json:"id"`
	Agent   string `json:"agent"`
	Status  Status `json:"status"`
	Session string `json:"session"`

	StartedAt Time    `json:"started_at,omitzero"` // absent if only its end was recorded
	EndedAt   Time    `json:"ended_at,omitzero"`
	Seconds   float64 `json:"duration_seconds"` // so far, while it runs

	Task    string   `json:"task,omitempty"`
	Message string   `json:"message,omitempty"`
	Tools   []string `json:"tools,omitempty"`
	Attempt int      `json:"attempt"`            // 1, unless it is a retry
	RetryOf string   `json:"retry_of,omitempty"` // the failed or interrupted run that it follows
	Seq     uint64   `json:"seq"`                // of its first event

	fromHook bool
	length   time.Duration
}

// begin returns the first time that is known of the run.
func (r *Run) begin() Time { return cmp.Or(r.StartedAt, r.EndedAt) }

// A History is the fold of a journal's agent events.
type History struct {
	runs     []*Run
	byEvent  map[events.ID]*Run // by their first event
	sessions map[string]*sessionFacts
}

type sessionFacts struct {
	first Time
	last  uint64
	issue int
}

// Fold returns the history that the events tell. A run whose events were erased is not part of it.
func Fold(all iter.Seq2[events.Event, error]) (*History, error) {
	h := &History{byEvent: map[events.ID]*Run{}, sessions: map[string]*sessionFacts{}}
	for e, err := range all {
		if err != nil {
			return nil, err
		}
		h.apply(&e)
	}
	return h, nil
}

func (h *History) apply(e *events.Event) {
	reported := e.Body.Run
	if reported == nil && e.Body.Issue == 0 {
		if run := h.byEvent[e.Cause]; run != nil && endings[e.Type] != "" { // the envelope still says how it ended
			run.Status, run.EndedAt = endings[e.Type], Time(e.Time)
		}
		return
	}
	at, session := Time(when(e)), h.sessions[e.Actor.Session]
	if session == nil {
		session = &sessionFacts{first: at}
		h.sessions[e.Actor.Session] = session
	}
	session.last, session.issue = e.Seq, cmp.Or(e.Body.Issue, session.issue)
	if reported == nil {
		return
	}

	run := h.byEvent[e.Cause]
	if run == nil {
		if reported.Agent == "" { // the interruption of a run that was erased
			return
		}
		run = &Run{
			ID: cmp.Or(reported.ID, e.ID.String()), Agent: reported.Agent, Status: Running, Session: e.Actor.Session,
			Seq: e.Seq, fromHook: e.Actor.Kind == events.ActorHook,
		}
		h.runs, h.byEvent[e.ID] = append(h.runs, run), run
	}
	run.Task = cmp.Or(reported.Task, run.Task)
	if e.Type == events.AgentStarted {
		run.StartedAt = at
	} else {
		run.Status, run.EndedAt, run.Message = endings[e.Type], at, reported.Message
	}
	if len(reported.Tools) > 0 {
		run.Tools = reported.Tools
	}
}

// when returns the time at which what e tells happened.
func when(e *events.Event) events.Instant {
	if e.Body.Run == nil {
		return e.Time
	}
	return cmp.Or(e.Body.Run.At, e.Time)
}

// bySession returns each session's runs as they stand at now, in the order in which they began.
func (h *History) bySession(now Time) map[string][]Run {
	sessions := map[string][]Run{}
	for _, r := range h.runs {
		run := *r
		if run.Status == Running && run.fromHook && now.since(run.StartedAt) > lostAfter {
			run.Status = Interrupted
		}
		end := run.EndedAt
		if run.Status == Running {
			end = now
		}
		if run.StartedAt != 0 {
			run.length = end.since(run.StartedAt)
			run.Seconds = seconds(run.length)
		}
		sessions[run.Session] = append(sessions[run.Session], run)
	}
	for _, runs := range sessions {
		slices.SortStableFunc(runs, func(a, b Run) int { return cmp.Compare(a.begin(), b.begin()) })
		linkRetries(runs)
	}
	return sessions
}

// linkRetries pairs each run with the oldest run of the same agent that had failed or was interrupted before
// it began.
func linkRetries(runs []Run) {
	waiting := map[string][]*Run{}
	for i := range runs {
		run := &runs[i]
		run.Attempt = 1
		earlier := waiting[run.Agent]
		if j := slices.IndexFunc(earlier, func(r *Run) bool { return r.EndedAt <= run.begin() }); j >= 0 {
			run.Attempt, run.RetryOf = earlier[j].Attempt+1, earlier[j].ID
			earlier = slices.Delete(earlier, j, j+1)
		}
		if run.Status == Failed || run.Status == Interrupted {
			earlier = append(earlier, run)
		}
		waiting[run.Agent] = earlier
	}
}
