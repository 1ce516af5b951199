package capture

import (
	"context"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/capture/recur"
	"daybook/internal/capture/triage"
	"daybook/internal/transcript"
)

const (
	maxExcerpt = 120 << 10 // bytes that a model is shown
	maxTurn    = 8 << 10
	// maxHeld bounds a turn until it is redacted. That cut is too far from the final one for a part
	// of a secret to survive both.
	maxHeld = 64 << 10

	turnOverhead = len("<assistant></assistant>")
)

// An excerpt is the conversation of a stretch. If that is too long, the turns that matter least go.
type excerpt struct {
	turns []turn
	goal  string // the person's first message that names a task
	end   time.Time
	work
	found recur.Finder

	omitted int // turns
}

type turn struct {
	human bool
	rank  int
	text  string
}

func (r *Runner) readExcerpt(ctx context.Context, s *events.Stretch) (*excerpt, error) {
	x, size := &excerpt{}, 0
	_, err := transcript.Read(ctx, r.Hosts.For(s.Client), s.Transcript, s.From, s.To, func(e transcript.Entry) bool {
		x.track(e, r.relative)
		x.found.Add(e)
		if e.Spoken() {
			size += x.add(e)
			for size > maxExcerpt {
				size -= x.evict()
			}
		}
		return true
	})
	r.logins.redact(x)
	x.Rewrite(func(text string) string { return ends(text, maxTurn) })
	return x, err
}

func (x *excerpt) add(e transcript.Entry) (size int) {
	t := turn{human: e.Kind == transcript.Human, text: ends(e.Text, maxHeld)}
	if t.human {
		t.rank = 2 + 2*min(1, len(triage.Statements(t.text)))
	}
	if triage.Cued(t.text) {
		t.rank++
	}
	x.turns, x.end = append(x.turns, t), e.Time
	if t.human && x.goal == "" && triage.Goal(t.text) != "" {
		x.goal = t.text
	}
	return t.size()
}

func (t turn) size() int { return min(len(t.text), maxTurn) + turnOverhead }

// evict drops the oldest of the lowest turns, but none of the latest, which say how things stand.
func (x *excerpt) evict() (size int) {
	const spared = 6
	lowest := 0
	for i, t := range x.turns[:max(0, len(x.turns)-spared)] {
		if t.rank < x.turns[lowest].rank {
			lowest = i
		}
	}
	size = x.turns[lowest].size()
	x.turns, x.omitted = slices.Delete(x.turns, lowest, lowest+1), x.omitted+1
	return size
}

// Rewrite passes each of the excerpt's texts through change.
func (x *excerpt) Rewrite(change func(string) string) {
	x.goal = change(x.goal)
	for i := range x.turns {
		x.turns[i].text = change(x.turns[i].text)
	}
	x.work.Rewrite(change)
}

// ends keeps about n bytes, from the two ends of a text.
func ends(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n/2]+"\n[…]\n"+text[len(text)-n/2:], "")
}
