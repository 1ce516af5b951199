package pipeline

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/projections/state"
)

const (
	// SessionCap is how many memories drafts and agents may create in one session.
	SessionCap = 20
	// RuleSessionCap marks dedup's answer to a proposal past SessionCap.
	RuleSessionCap events.Rule = "session_cap"
)

// complete waits for dedup's answers, and tells the user before it commits: a message that is posted
// twice is shown once.
func (p *Pipeline) complete(ctx context.Context, r state.Request, request *events.Capture, details events.Capture) error {
	var answers []uint64
	err := p.Ledger.Await(ctx, func(s *state.State) bool {
		now, _ := s.Request(r.Ref.ID)
		answers = nil
		for _, id := range now.Proposals {
			if seq, ok := s.Outcome(id); ok {
				answers = append(answers, seq)
			} else if s.Pending(id) {
				return false
			}
		}
		return true
	})
	if err != nil {
		return err
	}
	outcomes, news := map[string]int{}, []string{}
	maps.Copy(outcomes, details.Outcomes)
	for _, seq := range answers {
		e, err := p.Get(ctx, seq)
		if err != nil {
			return err
		}
		verb := strings.TrimPrefix(string(e.Type), "memory.")
		outcomes[verb]++
		if m := e.Body.Record; m != nil && (e.Type == events.MemoryCreated || m.Category != events.CategorySessionSummary) {
			news = append(news, strings.Replace(verb, "created", "saved", 1)+" "+m.Name())
		} else if e.Body.Rule == RuleSessionCap {
			outcomes[string(RuleSessionCap)]++
		}
		before, err := p.Get(ctx, seq-1) // the retirement of what it superseded stands just before an answer
		if err != nil {
			return err
		}
		if before.Cause == e.ID && before.Body.Rule == events.RuleSuperseded {
			news = append(news, "superseded "+before.Body.Record.Name())
		}
	}
	if n := outcomes["held"]; n > 0 {
		news = append(news, "held "+plain.Count(n, "draft", "drafts")+` for "daybook review"`)
	}
	if n := outcomes[string(RuleSessionCap)]; n > 0 {
		news = append(news, fmt.Sprintf("dropped %d past the limit of %d a session", n, SessionCap))
	}
	if details.Omitted > 0 {
		news = append(news, "left out "+plain.Count(details.Omitted, "turn", "turns")+" of a conversation too long for one call")
	}
	if request != nil && request.Stretch.Skipped > 0 {
		news = append(news, "could not read "+plain.Count(request.Stretch.Skipped, "line", "lines")+" of the transcript")
	}
	if len(news) > 0 {
		p.Completed("Capture " + strings.Join(news, ", ") + ".")
	}
	details.Drafts, details.Outcomes = nil, outcomes
	return p.record(ctx, r, events.CaptureCompleted, "", details, details.String())
}
