package capture

import (
	"cmp"
	"context"

	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/lib/clock"
	"daybook/internal/model"
	"daybook/internal/secrets"
)

// IdleWork is work for a model that can wait until capture has nothing to do. It is called often, so it
// must be cheap when it has no work. Since a new request waits for it, it should ask one question and
// return. If it reports that there is more, it is called again as soon as capture is idle.
type IdleWork func(ctx context.Context, ask AskFunc) (more bool)

// An AskFunc makes one call with capture's drafter, on a live session's login and within the daily caps.
// It redacts the prompt. An empty model stands for capture's.
type AskFunc func(ctx context.Context, q model.Question) (model.Answer, error)

// idlePass runs the idle work if no request is due and capture may call a model.
func (r *Runner) idlePass(ctx context.Context) (more bool) {
	if r.Idle == nil || ctx.Err() != nil || r.Journal.ReadOnly() != nil || r.requestIsDue() {
		return false
	}
	cfg := r.Config.Load()
	if mode := cfg.Capture.Effective(); mode != config.ModeBackground && mode != config.ModeReview {
		return false
	}
	login, live := r.liveLogin(cfg)
	c := caller{host: r.Host, log: r.Log, cfg: cfg, drafter: r.drafterOf(cfg, login), login: login, budget: Budget(cfg)}
	// The second half of each daily cap is kept for the conversations that are yet to come.
	c.budget.Calls, c.budget.USD = c.budget.Calls/2, c.budget.USD/2
	if !live || c.drafter == config.DrafterExtract || !c.budget.Allows(model.Today()) {
		return false
	}
	return r.Idle(ctx, func(ctx context.Context, q model.Question) (model.Answer, error) {
		release, err := r.results.reserve()
		if err != nil {
			return model.Answer{}, err
		}
		defer release()
		prompt := secrets.String(q.Prompt)
		r.logins.redact(&prompt)
		q.Prompt, q.Model = string(prompt), cmp.Or(q.Model, cfg.Capture.Model)
		answer, _, err := c.ask(ctx, q)
		return answer, err
	})
}

// liveLogin returns the login of the session that was active last, among those that may be captured.
func (r *Runner) liveLogin(cfg *config.Config) (login host.Login, live bool) {
	var latest sessionLogin
	for session, s := range r.logins.all() {
		allowed := session != noSession && !s.over(clock.Now()) && (!s.unattended || cfg.Capture.Unattended)
		if allowed && s.version > latest.version {
			latest = s
		}
	}
	return latest.login, latest.login != nil
}
