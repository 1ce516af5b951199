package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/config"
	"daybook/internal/lib/clock"
	"daybook/projections/audit"
)

// The tools about the store as a whole, rather than one memory.

type noArgs struct{}

func report(ctx context.Context, c *call, _ noArgs) (api.Status, error) {
	s, err := ask(ctx, c, api.Report, api.None{})
	s.AddLocal(c.project)
	s.Drift = s.Drift[:min(len(s.Drift), maxLimit)]
	return s, err
}

type auditArgs struct {
	ID      string   `json:"id,omitempty" jsonschema:"Only this memory."`
	Types   []string `json:"types,omitempty" jsonschema:"Only these events: memory.retired, just retired, or a family such as memory."`
	Actor   string   `json:"actor,omitempty" jsonschema:"Only this kind (user, agent, hook, consumer, file, import), name, or kind:name."`
	Session string   `json:"session,omitempty" jsonschema:"Only this session."`
	Since   string   `json:"since,omitempty" jsonschema:"From this sequence number, date, time or age, such as 2d."`
	Until   string   `json:"until,omitempty" jsonschema:"Up to this one."`
	Limit   limit    `json:"limit,omitempty" jsonschema:"How many of the latest events. At most 50. The default is 10."`
}

func auditTrail(ctx context.Context, c *call, args auditArgs) (historyResult, error) {
	since, sinceErr := api.ParsePoint(args.Since, clock.Now(), api.StartOfDay)
	until, untilErr := api.ParsePoint(args.Until, clock.Now(), api.EndOfDay)
	types, err := api.EventTypes(args.Types)
	if err = cmp.Or(sinceErr, untilErr, err); err != nil {
		return historyResult{}, err
	}
	return latestEvents(ctx, c, args.Limit, api.AuditRequest{
		ID: args.ID, From: since.Seq, To: until.Seq,
		Filter: audit.Filter{Types: types, Actor: args.Actor, Session: args.Session, Since: since.Time, Until: until.Time},
	})
}

type gcArgs struct {
	DryRun bool `json:"dry_run,omitempty" jsonschema:"Only list what would be cleaned."`
}

func gc(ctx context.Context, c *call, args gcArgs) (api.Cleaned, error) {
	return ask(ctx, c, api.Collect, api.CollectRequest{Caller: c.caller(""), DryRun: args.DryRun})
}

type settingsResult struct {
	Settings []config.Setting `json:"settings"`
	Warnings []string         `json:"warnings,omitempty"`
}

func settings(_ context.Context, c *call, _ noArgs) (settingsResult, error) {
	cfg := config.For(c.project.Root).Load()
	return settingsResult{cfg.Settings(), slices.Concat(cfg.Warnings, cfg.Remarks)}, nil
}

type configureArgs struct {
	Key   string `json:"key" jsonschema:"A dotted name, such as retrieval.max_inject."`
	Value string `json:"value" jsonschema:"A number, true, false or text, as a string. The word null removes the key."`
}

// configure sets a key of the project. The user's own settings are for a person to change.
func configure(ctx context.Context, c *call, args configureArgs) (settingsResult, error) {
	if err := client.CheckOwner(c.project); err != nil {
		return settingsResult{}, err
	}
	setting, err := config.For(c.project.Root).Set(config.ScopeProject, args.Key, args.Value)
	if errors.Is(err, config.ErrNotAllowed) {
		return settingsResult{}, errors.Join(err, api.OnlyPerson(`run "daybook config set --user"`))
	} else if err != nil {
		return settingsResult{}, err
	}
	change := events.Setting{Key: setting.Key, Value: string(setting.Value)}
	if _, err := ask(ctx, c, api.Configure, api.ConfigureRequest{Caller: c.caller(""), Setting: change}); err != nil {
		c.warnings = append(c.warnings, "the change was made, but not recorded in the journal: "+err.Error())
	}
	return settingsResult{[]config.Setting{setting}, c.warnings}, nil
}
