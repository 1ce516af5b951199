package recall

import (
	"context"
	"strings"

	"daybook/internal/config"
	"daybook/projections/state"
)

// A confidence says how a match compares with the best one.
type confidence string

const (
	high   confidence = "high"
	medium confidence = "medium"
	low    confidence = "low"

	highShare, mediumShare = 0.75, 0.4
)

// forPrompt offers the memories that fit a prompt. Those that the model has already still take their
// places, or a weaker match would pass the gate in their stead.
func (r *Recaller) forPrompt(ctx context.Context, o occasion) offer {
	prompt, cfg := strings.TrimSpace(o.Text), &o.cfg.Retrieval
	if prompt == "" {
		return offer{skip: skipEmpty}
	}
	if o.Kind == Notification {
		return offer{skip: skipNotification}
	}
	if o.Kind == SlashCommand {
		return offer{skip: skipCommand}
	}
	if cfg.Judge.Enabled {
		return r.judged(ctx, o)
	}
	return labelled(r.retriever.Retrieve(ctx, Query{Text: prompt, Limit: cfg.MaxInject, Keep: o.cfg.Recalls}).Hits, cfg)
}

// labelled offers ranked hits with their confidence, in the configured output mode.
func labelled(hits []state.Hit, cfg *config.Retrieval) offer {
	found := offer{intro: "Notes saved earlier in this project, best match first."}
	tiered := cfg.OutputMode == config.OutputTiered
	for _, c := range cardsOf(hits) {
		switch best := hits[0].Score; {
		case c.Score >= highShare*best && best >= cfg.ConfidenceFloor:
			c.confidence = high
		case c.Score >= mediumShare*best:
			c.confidence, c.brief = medium, tiered
		case tiered:
			continue
		default:
			c.confidence = low
		}
		found.cards = append(found.cards, c)
	}
	if len(found.cards) > 0 && found.cards[0].brief {
		found.intro = "Notes saved earlier in this project. None is a sure match: open one, or search the memory, if it looks useful."
	}
	return found
}
