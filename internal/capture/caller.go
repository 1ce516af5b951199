package capture

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/lib/clock"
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
	limits  *limits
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
		answer, err = model.API{KeyFile: c.cfg.Model.KeyFile, BaseURL: c.cfg.Model.BaseURL, Environment: c.login}.Ask(ctx, q)
	} else {
		answer, err = c.host.Ask(ctx, c.login, q)
		c.limits.note(c.account(), err)
	}
	if err := model.Charge(answer.USD); err != nil { // the answer is paid for, and stays good
		c.log.Error("the cost of a call could not be counted", "usd", answer.USD, "error", err)
	}
	return answer, true, err
}

// account returns the fingerprint of the caller's login.
func (c caller) account() uint32 {
	fingerprint, _ := c.host.Fingerprint(c.login)
	return fingerprint
}

// limits remembers which accounts have reached their subscription's limit. It is safe for concurrent use.
type limits struct {
	mu        sync.Mutex
	byAccount map[uint32]*model.LimitError
}

// note takes in how an account's latest call ended.
func (l *limits) note(account uint32, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byAccount == nil {
		l.byAccount = map[uint32]*model.LimitError{}
	}
	l.byAccount[account], _ = errors.AsType[*model.LimitError](err)
}

// reached describes the limit that keeps an account from calling now, or returns "".
func (l *limits) reached(account uint32) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if limit := l.byAccount[account]; limit != nil && clock.Now().Before(limit.Reset) {
		return limit.Error()
	}
	return ""
}
