package recall

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daybook/internal/activity"
	"daybook/internal/model"
	"daybook/internal/recall/judge"
	"daybook/internal/transcript"
	"daybook/projections/state"
)

// judged is forPrompt with a model in place of the gate. If the model fails, the gate decides after all.
func (r *Recaller) judged(ctx context.Context, o occasion) offer {
	cfg := &o.cfg.Retrieval
	found := r.retriever.Retrieve(ctx, Query{Text: transcript.Public(o.Text), Limit: cfg.Judge.PoolSize, Keep: o.cfg.Recalls, Lenient: true})
	pool, fits := found.Hits, found.Fits
	has := r.given.Has(o.Context)
	if !slices.ContainsFunc(pool, func(h state.Hit) bool { return !has(h.Memory) }) { // nothing to pay for
		return labelled(pool, cfg)
	}
	timeout := time.Duration(cfg.Judge.Seconds * float64(time.Second))
	if !o.Extended {
		return offer{patience: timeout}
	}
	kept, err := r.consult(ctx, o, pool, timeout)
	switch {
	case err == nil && len(kept) == 0:
		return offer{skip: skipJudge}
	case err != nil && fits:
		kept = pool[:min(len(pool), cfg.Judge.FallbackTopK)]
	}
	return labelled(kept[:min(len(kept), cfg.MaxInject)], cfg)
}

// consult returns the hits that the judge keeps, in their order, and records how that went.
func (r *Recaller) consult(ctx context.Context, o occasion, pool []state.Hit, timeout time.Duration) ([]state.Hit, error) {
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
	verdict, err := judge.Decide(ctx, model.API{KeyFile: o.cfg.Model.KeyFile, BaseURL: o.cfg.Model.BaseURL}, cfg.Model, c)

	entry := activity.Entry{Type: typeJudge, Numbers: map[string]float64{"candidates": float64(len(pool)), "usd": verdict.USD}}
	var kept []state.Hit
	if err != nil {
		entry.Type, entry.Error = typeFailed, err.Error()
		r.notices.Raise("judge", `The recall judge failed, so memories were chosen without it. "daybook recalled" shows why.`)
	} else {
		r.notices.Clear("judge")
		for _, place := range verdict.Keep {
			kept = append(kept, pool[place])
		}
		entry.Numbers["kept"] = float64(len(kept))
	}
	r.record(o.Request, started, entry)
	return kept, err
}
