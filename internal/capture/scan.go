package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/capture/recur"
	"daybook/internal/capture/triage"
	"daybook/internal/config"
	"daybook/internal/transcript"
)

// A scan is what has been read of a session since its last request.
type scan struct {
	events.Stretch
	triage.Tally
	found     recur.Finder
	size      int    // that its turns take in an excerpt
	requested int64  // the session's offset in the journal when this began
	trigger   string // the ID of the trigger that it was last read for
	answer    string // the assistant's latest words
}

// read takes in the bytes that are new. A transcript that shrank is another one, and is read afresh.
func (r *Runner) read(ctx context.Context, hostID, session, path string) (*scan, error) {
	path = r.Hosts.For(hostID).Locate(path)
	size, err := transcript.Size(path)
	if err != nil {
		return nil, err
	}
	s, offset := r.scans[session], r.session(session).Offset
	if s == nil || s.requested != offset || s.Transcript != path || s.Client != hostID || size < s.To {
		s = &scan{requested: offset, Stretch: events.Stretch{Transcript: path, Client: hostID}}
		if offset <= size {
			s.From, s.To = offset, offset
		}
		r.countEarlierWork(ctx, s)
		r.scans[session] = s
	}
	p, err := transcript.Read(ctx, r.Hosts.For(s.Client), path, s.To, size, func(e transcript.Entry) bool {
		s.Add(e)
		s.found.Add(e)
		s.size += sizeOf(e)
		if e.Kind == transcript.Assistant {
			s.answer = e.Text
		}
		return true
	})
	s.To, s.Skipped = p.Offset, s.Skipped+p.Skipped
	return s, err
}

// countEarlierWork gives a new scan the summary's score from before its stretch, so that a session is summed
// up to its end even if the service was restarted. Inline mode writes no summary.
func (r *Runner) countEarlierWork(ctx context.Context, s *scan) {
	if r.Config.Load().Capture.Effective() == config.ModeInline {
		return
	}
	_, _ = transcript.Read(ctx, r.Hosts.For(s.Client), s.Transcript, 0, s.From, func(e transcript.Entry) bool { // reading the stretch reports any error
		s.Add(e)
		return s.Scores()[events.CategorySessionSummary] < 1
	})
	s.Next()
}

// has reports whether the scan has reached a message, given as an entry would have it. The message's last
// block is a line of its own.
func (s *scan) has(message string) bool {
	const compared = 200 // bytes, since the hook cuts the middle out of a long message
	return message == "" || s.answer != "" && strings.HasSuffix(message, s.answer[max(0, len(s.answer)-compared):])
}

// worth notes the categories that fire, and reports whether a drafter would find something. A free
// drafter only finds outright statements and summaries.
func (s *scan) worth(cfg *config.Config, free, last bool) bool {
	scores, wanted := s.Scores(), false
	s.Categories = slices.DeleteFunc(events.Categories(), func(c events.Category) bool {
		wanted = wanted || cfg.Categories[c].Captures() && c != events.CategorySessionSummary
		return !cfg.Categories[c].Captures() || scores[c] == 0 || scores[c] < cfg.Categories[c].Threshold
	})
	summary := slices.Contains(s.Categories, events.CategorySessionSummary)
	return !s.Empty() && (summary || wanted && s.Stated() || !free && (len(s.Categories) > 0 || wanted && s.Substantial(last)))
}

// requestFor returns the event that requests a stretch.
func requestFor(cmd events.Command, s events.Stretch) events.Event {
	if len(s.Categories) > 0 {
		cmd.Reason = fmt.Sprintf("triage found %v", s.Categories)
	}
	cmd.Actor.Client = s.Client
	e := cmd.Event(events.CaptureRequested)
	e.Body.Capture = &events.Capture{Stretch: &s}
	return e
}
