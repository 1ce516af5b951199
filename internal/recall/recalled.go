package recall

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"daybook/internal/activity"
	"daybook/internal/api"
	"daybook/internal/host"
	"daybook/internal/transcript"
)

const (
	keptPrompts  = 50
	excerptChars = 100
	// redactDelay takes redaction, which costs more than recall, well away from the waiting user.
	redactDelay = time.Second
)

// Recalled returns what the latest prompts received, and what was given between them, oldest first.
func (r *Recaller) Recalled(ctx context.Context, q api.RecalledRequest) ([]api.Recall, error) {
	type answered struct {
		activity.Entry
		judgeError string
	}
	var latest []answered
	failures := map[string]string{} // of the judge, by the session whose next prompt entry it explains
	for _, e := range r.activity.Read(ctx, 0) {
		switch {
		case q.Session != "" && e.Session != q.Session:
		case e.Type == typeFailed:
			failures[e.Session] = e.Error
		case host.Kind(e.Hook) == host.Prompt && (e.Type == typeInject || e.Type == typeSkip):
			latest = append(latest, answered{e, failures[e.Session]})
			delete(failures, e.Session)
		case e.Type == typeInject:
			latest = append(latest, answered{Entry: e})
		}
		latest = latest[max(0, len(latest)-max(0, q.Limit)):]
	}
	recalls, excerpts := make([]api.Recall, len(latest)), r.prompts.excerpts()
	for i, e := range latest {
		recalls[i] = api.Recall{
			Time: e.Time.String(), Session: e.Session, Hook: e.Hook, Prompt: excerpts[e.Ref],
			Memories: []api.RecalledMemory{}, Silent: e.Detail, JudgeError: e.judgeError,
		}
		for _, given := range e.Memories {
			if m := r.memory(given.Key); m != nil {
				recalls[i].Memories = append(recalls[i].Memories, api.RecalledMemory{Named: api.Name(m.Record), Score: given.Score, Personal: m.Personal})
			}
		}
	}
	return recalls, ctx.Err()
}

// recentPrompts holds the start of the latest prompts. They never reach the disk.
type recentPrompts struct {
	mu      sync.Mutex
	prompts []recentPrompt
	due     *time.Timer
}

type recentPrompt struct {
	ref     uint64
	excerpt func() string // lets go of the whole prompt once it has been called
}

// add keeps a prompt, and returns the number by which an entry of activity can refer to it.
func (r *recentPrompts) add(prompt string) uint64 {
	p := recentPrompt{rand.Uint64(), sync.OnceValue(func() string { return transcript.Excerpt(prompt, excerptChars) })}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.prompts = append(r.prompts, p)
	if len(r.prompts) > keptPrompts {
		r.prompts = slices.Delete(r.prompts, 0, 1)
	}
	if r.due == nil {
		r.due = time.AfterFunc(redactDelay, func() { r.excerpts() })
	}
	return p.ref
}

func (r *recentPrompts) excerpts() map[uint64]string {
	r.mu.Lock()
	prompts := slices.Clone(r.prompts)
	r.due = nil
	r.mu.Unlock()
	excerpts := map[uint64]string{}
	for _, p := range prompts {
		excerpts[p.ref] = p.excerpt()
	}
	return excerpts
}
