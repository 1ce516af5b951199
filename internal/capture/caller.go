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
	"daybook/internal/host/contract"
	"daybook/internal/lib/clock"
	"daybook/internal/model"
)

// drafterOf returns the drafter that the settings choose for a login with a host: api, extract, or the name of that
// host's program. No setting makes it another host's.
func (r *Runner) drafterOf(cfg *config.Config, hostID string, login host.Login) string {
	switch h := r.Hosts.For(hostID); {
	case !isClient(cfg.Capture.Drafter):
		return cfg.Capture.Drafter
	case cfg.Capture.Drafter != config.DrafterAuto, h.CanAsk(login):
		return h.Profile().Program
	}
	return config.DrafterExtract
}

// isClient reports whether a drafter is a host's own client.
func isClient(drafter string) bool {
	return drafter != config.DrafterAPI && drafter != config.DrafterExtract
}

// Budget returns the caps that the configuration sets.
func Budget(cfg *config.Config) model.Budget {
	return model.Budget{Calls: cfg.Capture.DailyCalls, USD: cfg.Capture.DailyUSD}
}

// A caller is how capture reaches a model.
type caller struct {
	host    contract.Adapter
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
		q.System = q.SystemWithSchema()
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

// An account is one with a host's vendor.
type account struct {
	host        string
	fingerprint uint32
}

func (c caller) account() account {
	fingerprint, _ := c.host.Fingerprint(c.login)
	return account{c.host.Profile().ID, fingerprint}
}

// limits remembers which accounts have reached their subscription's limit. It is safe for concurrent use.
type limits struct {
	mu        sync.Mutex
	byAccount map[account]*model.LimitError
}

// note takes in how an account's latest call ended.
func (l *limits) note(of account, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byAccount == nil {
		l.byAccount = map[account]*model.LimitError{}
	}
	l.byAccount[of], _ = errors.AsType[*model.LimitError](err)
}

// reached describes the limit that keeps an account from calling now, or returns "".
func (l *limits) reached(of account) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if limit := l.byAccount[of]; limit != nil && clock.Now().Before(limit.Reset) {
		return limit.Error()
	}
	return ""
}
