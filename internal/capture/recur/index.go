package recur

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"daybook/internal/transcript"
	"daybook/projections/search"
)

const (
	// An error recurs from its second time, and a request from its third session.
	lessonTimes, habitSessions = 2, 3
	// maxLessons is how many one stretch yields.
	maxLessons = 5
	// alike is the share of their words that two wordings of one request have in common.
	alike = 0.7
)

// An Index has the sightings of a project's latest sessions. It is safe for concurrent use.
type Index struct {
	mu    sync.Mutex
	store store
}

// NewIndex returns the index that is kept in dir. format returns that of the host with an ID. It reads
// nothing until it is needed.
func NewIndex(dir string, format func(host string) transcript.Format) *Index {
	return &Index{store: store{dir: dir, format: format}}
}

// Note adds what was found in a stretch of a session, in memory. Noting it again changes nothing.
func (x *Index) Note(ctx context.Context, host, session, path string, f *Finder) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(f.sightings) > 0 && x.store.load(ctx) {
		x.store.add(host, session, path, f.sightings)
	}
}

// Save keeps what has been noted of a session for the next process.
func (x *Index) Save(session string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.store.save(session)
}

// Recurring is what a stretch holds that has come up before.
type Recurring struct {
	Lessons []Lesson
	Habits  []Habit
}

// Recurring returns those of a stretch's errors and requests that recur, the commonest first. The stretch
// must have been noted. evidence returns the quotes of all earlier drafts, and is called only if needed: an
// error that one has quoted is left out, and such a request is marked.
func (x *Index) Recurring(f *Finder, evidence func() []string) (r Recurring) {
	x.mu.Lock()
	defer x.mu.Unlock()
	seen, evidence := x.store.distinct(), sync.OnceValue(evidence)
	for _, lesson := range slices.Backward(f.lessons()) {
		same := func(other Lesson) bool { return other.signature == lesson.signature }
		matches := slices.DeleteFunc(slices.Clone(seen), func(s placed) bool { return s.signature != lesson.signature })
		lesson.Times, lesson.Sessions = len(matches), sessions(matches)
		if lesson.recurs() && !slices.ContainsFunc(r.Lessons, same) && !slices.ContainsFunc(evidence(), lesson.quotes) {
			r.Lessons = append(r.Lessons, lesson)
		}
	}
	slices.SortStableFunc(r.Lessons, func(a, b Lesson) int { return cmp.Compare(b.Sessions, a.Sessions) })
	r.Lessons, r.Habits = r.Lessons[:min(len(r.Lessons), maxLessons)], habits(f, seen, evidence)
	return r
}

func habits(f *Finder, seen []placed, evidence func() []string) (found []Habit) {
	var all requests
	for _, s := range seen {
		all.add(s)
	}
	var taken []int // the wordings of the habits so far
	for _, s := range f.sightings {
		for _, r := range s.requests {
			wordings := all.like(r)
			overlaps := func(others []int) bool {
				return slices.ContainsFunc(others, func(i int) bool { return slices.Contains(wordings, i) })
			}
			habit := Habit{Text: r.text, Sessions: all.sessions(wordings)}
			if habit.Sessions < habitSessions || overlaps(taken) {
				continue
			}
			habit.Proposed = slices.ContainsFunc(evidence(), func(quote string) bool {
				return slices.ContainsFunc(requestsIn(quote), func(quoted request) bool { return overlaps(all.like(quoted)) })
			})
			found, taken = append(found, habit), append(taken, wordings...)
		}
	}
	slices.SortStableFunc(found, func(a, b Habit) int { return cmp.Compare(b.Sessions, a.Sessions) })
	return found
}

// QuotedBy reports whether a quote holds the habit's request, in this wording or a like one.
func (h Habit) QuotedBy(quote string) bool {
	var quoted requests
	quoted.add(placed{sighting: sighting{requests: requestsIn(quote)}})
	return slices.ContainsFunc(requestsIn(h.Text), func(r request) bool { return len(quoted.like(r)) > 0 })
}

// A placed sighting knows its session.
type placed struct {
	sighting
	session string
}

func sessions(sightings []placed) int {
	distinct := map[string]bool{}
	for _, s := range sightings {
		distinct[s.session] = true
	}
	return len(distinct)
}

// distinct returns all sightings but the copies that a resumed or forked session has of an earlier one. A
// copy has its original's time, which tells only if that is finer than a second.
func (s *store) distinct() (all []placed) {
	owners := map[time.Time]string{}
	for _, session := range s.sessions {
		for _, seen := range session.sightings {
			if owner, taken := owners[seen.time]; !taken || owner == session.ID || seen.time.Nanosecond() == 0 {
				all, owners[seen.time] = append(all, placed{seen, session.ID}), session.ID
			}
		}
	}
	return all
}

// requests finds the requests that are worded alike. The zero value is ready to use.
type requests struct {
	index search.Index
	list  []request
	from  []placed
}

func (rs *requests) add(s placed) {
	for _, r := range s.requests {
		rs.index.Put(r.document(strconv.Itoa(len(rs.list))))
		rs.list, rs.from = append(rs.list, r), append(rs.from, s)
	}
}

// like returns the positions of the requests that ask what r does.
func (rs *requests) like(r request) (positions []int) {
	const most = 100
	for _, hit := range rs.index.Similar(r.document(""), most, nil) {
		i, _ := strconv.Atoi(hit.ID) // add wrote it
		if hit.Score >= alike && rs.list[i].negated == r.negated {
			positions = append(positions, i)
		}
	}
	return positions
}

func (rs *requests) sessions(positions []int) int {
	var from []placed
	for _, i := range positions {
		from = append(from, rs.from[i])
	}
	return sessions(from)
}
