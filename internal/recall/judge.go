package recall

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daybook/internal/activity"
	"daybook/internal/model"
	"daybook/internal/recall/injected"
	"daybook/internal/recall/judge"
	"daybook/internal/recall/rank"
	"daybook/internal/transcript"
)

// lenience is the share of the gate's threshold at which a prompt is worth asking the judge about.
const lenience = 0.4

// judged is forPrompt with a model in place of the gate. If the model fails, the gate decides after all.
func (r *Recaller) judged(ctx context.Context, o occasion) offer {
	cfg := &o.cfg.Retrieval
	found := r.retrieve(ctx, o, transcript.Public(o.Text), cfg.Judge.PoolSize)
	if len(found.Matches) == 0 || found.Gate.Margin < lenience*found.Gate.Threshold {
		return offer{}
	}
	least := lenience * lenience * found.Matches[0].Score
	pool := slices.DeleteFunc(slices.Clone(found.Matches), func(m rank.Match) bool { return m.Score < least })
	has := r.injected.Of(o.Context)
	if !slices.ContainsFunc(pool, func(m rank.Match) bool { return !has.Has(m.Memory, injected.Full) }) {
		return offer{skip: skipInjected} // there is nothing to pay for
	}
	timeout := time.Duration(cfg.Judge.Seconds * float64(time.Second))
	if !o.Extended {
		return offer{extension: timeout}
	}
	kept, err := r.consult(ctx, o, pool, timeout)
	switch {
	case err != nil:
		kept = Recallable(found, cfg.Judge.FallbackTopK)
	case len(kept) == 0:
		return offer{skip: skipJudge}
	}
	return offerMatches(promptIntro, kept[:min(len(kept), cfg.MaxInject)], cfg)
}

// consult returns the matches that the judge keeps, in their order, and records how that went.
func (r *Recaller) consult(ctx context.Context, o occasion, pool []rank.Match, timeout time.Duration) ([]rank.Match, error) {
	started, cfg := time.Now(), &o.cfg.Retrieval.Judge
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %v (retrieval.judge.timeout_per_call)", timeout))
	defer cancel()
	c := judge.Case{Prompt: o.Text}
	for _, hit := range pool {
		c.Memories = append(c.Memories, hit.Record)
	}
	if cfg.Conversation && cfg.ContextTurns > 0 {
		c.Conversation, _ = o.Messages(ctx, cfg.ContextTurns) // a first prompt has no transcript
	}
	api := model.API{KeyFile: o.cfg.Model.KeyFile, BaseURL: o.cfg.Model.BaseURL, Environment: o.Environment}
	verdict, err := judge.Decide(ctx, api, cfg.Model, c)

	entry := activity.Entry{Type: typeJudge, Numbers: map[string]float64{"candidates": float64(len(pool)), "usd": verdict.USD}}
	var kept []rank.Match
	if err != nil {
		entry.Type, entry.Error = typeFailed, err.Error()
		r.notices.Raise("judge", `The recall judge failed, so memories were chosen without it. "daybook recalled" shows why.`)
	} else {
		r.notices.Clear("judge")
		for _, place := range verdict.Keep {
			pool[place].Fit = rank.Sure
			kept = append(kept, pool[place])
		}
		entry.Numbers["kept"] = float64(len(kept))
	}
	r.record(o.Request, started, entry)
	return kept, err
}
