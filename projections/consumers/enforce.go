package consumers

import (
	"context"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

// maxSilentRetirements is how many memories a pass may retire without telling the user.
const maxSilentRetirements = 3

// Enforce applies the limits after each write that could break one.
type Enforce struct {
	Ledger Ledger
	// Live reports whether a session is still going on, in which case its summary is spared.
	Live func(session string) bool
}

// Name returns "enforce".
func (Enforce) Name() string { return "enforce" }

// Types includes retirements, so that a pass which reached its cap is followed by another.
func (Enforce) Types() []events.Type {
	return []events.Type{
		events.MemoryCreated, events.MemoryUpdated, events.MemoryRestored, events.MemoryUnarchived,
		events.MemoryRetired, events.ConfigChanged,
	}
}

// Handle makes a pass over the categories that the batch touched.
func (e Enforce) Handle(ctx context.Context, batch []events.Event) error {
	return e.pass(ctx, slices.DeleteFunc(events.Categories(), func(category events.Category) bool {
		return !slices.ContainsFunc(batch, func(e events.Event) bool {
			return e.Body.Record == nil || e.Body.Record.Category == category
		})
	}))
}

// Park records the failure. The next write, or the next Pass, tries again.
func (e Enforce) Park(ctx context.Context, event events.Event, cause error) error {
	return park(ctx, e.Ledger, e.Name(), events.ConsumerParked, event, cause)
}

// Pass applies the limits to every category, for when time has passed or the configuration was edited.
func (e Enforce) Pass(ctx context.Context) error { return e.pass(ctx, events.Categories()) }

func (e Enforce) pass(ctx context.Context, categories []events.Category) error {
	cfg := e.Ledger.Config()
	if cfg.Unreadable { // the defaults may be far tighter than what the file was meant to say
		return nil
	}
	done, err := e.Ledger.Write(ctx, func(s *state.State) (plan []events.Event, _ error) {
		cmd := command(e.Ledger, e.Name())
		for _, category := range categories {
			limits := Limits{MaxRetained: cfg.Categories[category].MaxRetained, RetentionDays: cfg.Categories[category].RetentionDays}
			plan = append(plan, limits.Retire(s, cmd, category, e.Live)...)
			plan = append(plan, Clean(s, cmd, category, cfg.GracePeriodDays)...)
		}
		// A memory whose id spells a secret takes no revision, and waits to be erased.
		return slices.DeleteFunc(plan, func(e events.Event) bool { return secrets.InID(e.Body.Record) }), nil
	})
	expired := slices.DeleteFunc(slices.Clone(done), func(e events.Event) bool { return e.Body.Rule != ruleExpires })
	if len(expired) > 0 {
		e.Ledger.Tell(fmt.Sprintf(`%s retired. See "daybook audit --type memory.retired --since %d".`,
			plain.Count(len(expired), "constraint has expired and was", "constraints have expired and were"), expired[0].Seq))
	}
	done = slices.DeleteFunc(done, func(e events.Event) bool { return e.Type != events.MemoryRetired || e.Body.Rule == ruleExpires })
	if len(done) > maxSilentRetirements {
		e.Ledger.Tell(fmt.Sprintf(`%d memories were over their limits and were retired. `+
			`"daybook audit --type memory.retired --since %d" lists them, and "daybook restore" brings one back.`, len(done), done[0].Seq))
	}
	return err
}
