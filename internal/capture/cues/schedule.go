package cues

import (
	"cmp"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"daybook/events"
	"daybook/internal/lib/durable"
)

const scheduleFile = "cues.json"

// A step is one attempt at a memory: how long after the attempt before it, and in how large a batch.
type step struct {
	delay time.Duration
	batch int
}

// The batches shrink, so that a memory which makes calls fail is soon alone. After the last step it is given up.
var steps = []step{{0, 25}, {10 * time.Minute, 5}, {time.Hour, 1}, {6 * time.Hour, 1}, {24 * time.Hour, 1}}

// pauses are how long no call is made after one that failed, and after several in a row. The model may be
// out of reach, and then the other memories should not use up their attempts.
var pauses = []time.Duration{10 * time.Minute, time.Hour}

// A memory that a teammate wrote is left to their device for so long. The wait is drawn by chance, so that
// one of the other devices comes first, and its cues reach the rest.
const shortestTeamWait, longestTeamWait = 4 * time.Hour, 24 * time.Hour

// A schedule says when each memory that lacks cues is due. It is kept in the journal directory, and holds no
// memory's text.
type schedule struct {
	// Attempts are keyed by the id of a memory's head revision, so a memory that changes starts afresh.
	Attempts map[string]attempts `json:"attempts"`
	Pause    pause               `json:"pause"`
	Team     teamWait            `json:"team"`
	// Failure is the Seq of the event that says why the latest call failed or fell short, if it did.
	Failure uint64 `json:"failure"`
	// Checked is the Seq up to which the memories that were saved with cues have been checked for contradictions.
	Checked uint64 `json:"checked"`
}

type attempts struct {
	Count int            `json:"count"`
	Last  events.Instant `json:"last"`
}

type pause struct {
	Failures int            `json:"failures"` // of calls in a row
	Until    events.Instant `json:"until"`
}

// A teamWait goes by where a pulled revision stands in this journal, so one wait serves any number of them.
type teamWait struct {
	Over  uint64         `json:"over"`  // the wait is over for those up to this Seq
	Next  uint64         `json:"next"`  // and for those up to this one,
	Until events.Instant `json:"until"` // it will be at this time
}

// readSchedule returns the zero schedule for a file that is missing or damaged.
func readSchedule(dir string) (s schedule) {
	if data, err := os.ReadFile(filepath.Join(dir, scheduleFile)); err != nil || json.Unmarshal(data, &s) != nil {
		return schedule{}
	}
	return s
}

func (s *schedule) write(dir string) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(dir, scheduleFile), data, 0o600)
}

func (s *schedule) clone() schedule {
	clone := *s
	clone.Attempts = map[string]attempts{}
	maps.Copy(clone.Attempts, s.Attempts)
	return clone
}

func (s *schedule) equal(other *schedule) bool {
	return maps.Equal(s.Attempts, other.Attempts) && s.Pause == other.Pause && s.Team == other.Team &&
		s.Failure == other.Failure && s.Checked == other.Checked
}

func (s *schedule) attemptsAt(m *events.Memory) attempts { return s.Attempts[m.Head.ID.String()] }

// advance forgets the memories that no longer lack cues, and ends or begins the wait for teammates.
func (s *schedule) advance(lacking []*events.Memory, now time.Time) {
	kept := map[string]attempts{}
	var lastPulled uint64
	for _, m := range lacking {
		if a := s.attemptsAt(m); a.Count > 0 {
			kept[m.Head.ID.String()] = a
		}
		if m.Head.Pulled {
			lastPulled = max(lastPulled, m.Head.Seq)
		}
	}
	s.Attempts = kept

	if s.Team.Until <= events.At(now) {
		s.Team.Over = s.Team.Next
		if lastPulled > s.Team.Over {
			wait := shortestTeamWait + rand.N(longestTeamWait-shortestTeamWait)
			s.Team.Next, s.Team.Until = lastPulled, events.At(now.Add(wait))
		}
	}
}

func (s *schedule) leftToTeam(m *events.Memory) bool {
	return m.Head.Pulled && m.Head.Seq > s.Team.Over
}

// nextAttempt returns when m may be tried, or false if it has been given up.
func (s *schedule) nextAttempt(m *events.Memory) (at time.Time, ok bool) {
	a := s.attemptsAt(m)
	if a.Count < 0 || a.Count >= len(steps) {
		return at, false
	}
	at = a.Last.Time().Add(steps[a.Count].delay)
	if until := s.Pause.Until.Time(); until.After(at) {
		at = until
	}
	return at, true
}

// batch returns the memories for one call, among those that are due and have been tried least often.
func (s *schedule) batch(lacking []*events.Memory, now time.Time, withPulled bool) []*events.Memory {
	byAttempts := make([][]*events.Memory, len(steps))
	for _, m := range lacking {
		at, ok := s.nextAttempt(m)
		if ok && !at.After(now) && !s.leftToTeam(m) && (withPulled || !m.Head.Pulled) {
			count := s.attemptsAt(m).Count
			byAttempts[count] = append(byAttempts[count], m)
		}
	}
	for count, due := range byAttempts {
		if len(due) > 0 {
			prioritise(due)
			return due[:min(len(due), steps[count].batch)]
		}
	}
	return nil
}

// prioritise puts this device's own memories first, the latest first. Teammates' follow in an order of
// chance, so that two devices which take them on at once mostly take different ones.
func prioritise(memories []*events.Memory) {
	rand.Shuffle(len(memories), func(i, j int) { memories[i], memories[j] = memories[j], memories[i] })
	rank := func(m *events.Memory) uint64 {
		if m.Head.Pulled {
			return 0
		}
		return m.Head.Seq
	}
	slices.SortFunc(memories, func(a, b *events.Memory) int { return cmp.Compare(rank(b), rank(a)) })
}

// noteAttempt counts a call as failed before it is made, so that it counts even if this process dies.
func (s *schedule) noteAttempt(batch []*events.Memory, now time.Time) {
	for _, m := range batch {
		s.Attempts[m.Head.ID.String()] = attempts{s.attemptsAt(m).Count + 1, events.At(now)}
	}
	s.noteCall(now)
}

// noteCall begins the pause that a call ends if it succeeds.
func (s *schedule) noteCall(now time.Time) {
	s.Pause.Failures = min(max(s.Pause.Failures, 0)+1, len(pauses))
	s.Pause.Until = events.At(now.Add(pauses[s.Pause.Failures-1]))
}
