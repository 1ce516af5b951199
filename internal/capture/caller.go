package capture

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/model"
)

// drafterOf returns the drafter that the settings choose for a login.
func (r *Runner) drafterOf(cfg *config.Config, login host.Login) string {
	switch {
	case cfg.Capture.Drafter != config.DrafterAuto:
		return cfg.Capture.Drafter
	case r.Host.CanAsk(login):
		return config.DrafterClaude
	}
	return config.DrafterExtract
}

// Budget returns the caps that the configuration sets.
func Budget(cfg *config.Config) model.Budget {
	return model.Budget{Calls: cfg.Capture.DailyCalls, USD: cfg.Capture.DailyUSD}
}

// A caller is how capture reaches a model.
type caller struct {
	host    Host
	log     *slog.Logger
	cfg     *config.Config
	drafter string
	login   host.Login
	budget  model.Budget
}

// ask makes one call, within the budget and the deadline. It reports whether it got as far as calling.
func (c caller) ask(ctx context.Context, q model.Question) (answer model.Answer, called bool, err error) {
	if err := ctx.Err(); err != nil {
		return answer, false, err
	}
	if err := c.budget.Reserve(); err != nil {
		return answer, false, err
	}
	seconds := c.cfg.Capture.TimeoutSeconds
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second,
		fmt.Errorf("the model did not answer within %d s (capture.timeout_seconds)", seconds))
	defer cancel()
	if c.drafter == config.DrafterAPI {
		q.System += "\nAnswer with one JSON object of this schema, and nothing else:\n" + q.Schema
		answer, err = model.API(c.cfg.Model).Ask(ctx, q)
	} else {
		answer, err = c.host.Ask(ctx, c.login, q)
	}
	if err := model.Charge(answer.USD); err != nil { // the answer is paid for, and stays good
		c.log.Error("the cost of a call could not be counted", "usd", answer.USD, "error", err)
	}
	return answer, true, err
}
