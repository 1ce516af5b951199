// Package recur finds what comes up again and again in a project's sessions: the errors of tools, and
// the person's requests.
//
// It stores only where in a transcript each was seen, and nothing that derives from its text. To compare
// them it reads those lines again, so what a transcript no longer holds is forgotten. What it returns comes
// from the stretch at hand alone, and is not redacted.
package recur

import (
	"slices"
	"strings"
	"time"

	"daybook/internal/transcript"
)

// maxSightings bounds what is kept of one session. The latest stay.
const maxSightings = 200

// A sighting is an entry that holds an error or requests.
type sighting struct {
	offset    int64
	time      time.Time
	signature string // of an error
	requests  []request
}

// sight returns what an entry holds that may recur, and false if that is nothing.
func sight(e transcript.Entry) (s sighting, ok bool) {
	s = sighting{offset: e.Offset, time: e.Time}
	switch {
	case e.Kind == transcript.Human:
		s.requests = requestsIn(e.Text)
	case e.Error != "":
		s.signature = signature(errorLine(e.Error))
	}
	return s, s.signature != "" || len(s.requests) > 0
}

// A Finder collects the errors and requests of a stretch, in bounded space. The zero value is ready to use.
type Finder struct {
	sightings []sighting
	running   map[string]step // by call
	failures  []failure
}

// Add takes in the next entry.
func (f *Finder) Add(e transcript.Entry) {
	running, ran := f.running[e.Call]
	switch {
	case e.Kind == transcript.Human:
		f.note(e)
	case e.Kind == transcript.ToolUse && len(e.Command) <= maxCommand:
		if e.File != "" {
			f.edited()
		}
		if f.running == nil {
			f.running = map[string]step{}
		}
		f.running[e.Call] = stepOf(e)
	case e.Kind == transcript.ToolResult && ran:
		delete(f.running, e.Call)
		if !e.Failed {
			f.succeeded(running)
		} else if s, ok := f.note(e); ok {
			f.failed(running, e.Error, s.signature)
		}
	}
}

// A step is one call of a tool.
type step struct {
	tool string // "" for a shell
	text string // the command, or the tool's name and arguments
}

func stepOf(use transcript.Entry) step {
	if use.Command != "" {
		return step{text: use.Command}
	}
	return step{tool: use.Tool, text: strings.TrimSpace(use.Tool + " " + use.File + use.Input)}
}

func (f *Finder) note(e transcript.Entry) (s sighting, ok bool) {
	if s, ok = sight(e); ok {
		f.sightings = latest(append(f.sightings, s), maxSightings)
	}
	return s, ok
}

// latest returns the last n of a list.
func latest[T any](list []T, n int) []T { return slices.Delete(list, 0, max(0, len(list)-n)) }
