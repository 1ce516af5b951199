package recall

import (
	"context"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/lib/clock"
	"daybook/internal/recall/injected"
	"daybook/internal/recall/rank"
	"daybook/projections/state"
)

const promptIntro = "Saved notes that may apply"

// considered is how far down the ranking recall looks for matches that it can use.
const considered = 10

// forPrompt offers the memories that fit a prompt. Those that the model has already still take their
// places, or a weaker match would pass the gate in their stead.
func (r *Recaller) forPrompt(ctx context.Context, o occasion) offer {
	prompt, cfg := strings.TrimSpace(o.Text), &o.cfg.Retrieval
	switch {
	case prompt == "":
		return offer{skip: skipEmpty}
	case o.Kind == Notification:
		return offer{skip: skipNotification}
	case o.Kind == SlashCommand:
		return offer{skip: skipCommand}
	case cfg.Judge.Enabled:
		return r.judged(ctx, o)
	}
	return offerMatches(promptIntro, Recallable(r.retrieve(ctx, o, prompt, cfg.MaxInject+considered), cfg.MaxInject), cfg)
}

// forFailure offers the runbook that fits a tool's error. It has to stand out among all memories, since a
// project may have too few runbooks to show what an accidental match scores.
func (r *Recaller) forFailure(ctx context.Context, o occasion) offer {
	matches := r.retrieve(ctx, o, o.Text, considered).Matches
	i := slices.IndexFunc(matches, func(m rank.Match) bool {
		return m.Record.Category == events.CategoryRunbook && m.Fit >= rank.Plausible
	})
	if i < 0 {
		return offer{}
	}
	return offerMatches("A saved runbook that may fit this failure", matches[i:i+1], &o.cfg.Retrieval)
}

// retrieve ranks the memories for a prompt or an error. The slow part, which is the meaning, gets half of
// the time that is left, so that an answer by words alone is still in time.
func (r *Recaller) retrieve(ctx context.Context, o occasion, text string, limit int) rank.Result {
	ctx, cancel := context.WithTimeout(ctx, min(longestRead, o.patience()))
	defer cancel()
	q := rank.Query{Text: text, Limit: limit, Keep: Filter(o.cfg), Folder: r.checkout(o).Folder()}
	if o.Moment == AtPrompt {
		q.Topic = r.topic(ctx, o)
	}
	return r.retriever.Retrieve(ctx, q)
}

// longestRead bounds the time for encoding one text.
const longestRead = time.Second

// Filter admits the memories that may be recalled now.
func Filter(cfg *config.Config) state.Filter {
	now := clock.Now()
	return func(m *events.Memory) bool { return m.Active() && cfg.Recalls(m) && !state.Expired(m.Record, now) }
}

// Recallable returns up to limit of a result's matches that a prompt would be given.
func Recallable(found rank.Result, limit int) []rank.Match {
	if !found.Gate.Open() {
		return nil
	}
	matches := slices.DeleteFunc(slices.Clone(found.Matches), func(m rank.Match) bool { return m.Fit == rank.Unrelated })
	return matches[:min(limit, len(matches))]
}

// A confidence says how a match compares with the best one.
type confidence string

const (
	high   confidence = "high"
	medium confidence = "medium"
	low    confidence = "low"

	highShare, mediumShare = 0.75, 0.4
)

func confidenceOf(score, best, floor float64) confidence {
	switch {
	case score >= highShare*best && best >= floor:
		return high
	case score >= mediumShare*best:
		return medium
	}
	return low
}

// offerMatches gives each match the form that the output mode has for it.
func offerMatches(intro string, matches []rank.Match, cfg *config.Retrieval) offer {
	found := offer{intro: intro}
	for _, m := range matches {
		it := item{Memory: m.Memory, score: m.Score, form: injected.Full}
		it.confidence = confidenceOf(m.Score, matches[0].Score, cfg.ConfidenceFloor)
		switch {
		case cfg.OutputMode == config.OutputAuto && m.Fit < rank.Sure:
			it.form, it.confidence = injected.Line, ""
		case cfg.OutputMode == config.OutputTiered && it.confidence == medium:
			it.form = injected.Line
		case cfg.OutputMode == config.OutputTiered && it.confidence == low:
			continue
		}
		found.items = append(found.items, it)
	}
	if cfg.OutputMode == config.OutputTiered && len(found.items) > 0 && found.items[0].form == injected.Line {
		found.intro += ". None is a sure match: open one if it looks useful"
	}
	return found
}
