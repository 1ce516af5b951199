package capture

import (
	"cmp"
	"context"
	"strings"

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
// It redacts the prompt and any error. An empty model stands for capture's.
type AskFunc func(ctx context.Context, q model.Question) (model.Answer, error)

// AwaitIdleWork returns once the idle work has done all that it can do now.
func (r *Runner) AwaitIdleWork(ctx context.Context) error { return r.drafting.awaitIdle(ctx) }

// IdleObstacle says why idle work may not call a model now, or returns "" if it may.
func (r *Runner) IdleObstacle() string {
	_, obstacle := r.idleCaller()
	return obstacle
}

// idleCaller returns how idle work reaches a model, or else why it may not.
func (r *Runner) idleCaller() (c caller, obstacle string) {
	cfg := r.Config.Load()
	login, live := r.liveLogin(cfg)
	c = caller{host: r.Hosts.For(login.Host()), log: r.Log, limits: &r.limits, cfg: cfg, drafter: r.drafterOf(cfg, login.Host(), login), login: login, budget: Budget(cfg)}
	// The second half of each daily cap is kept for the conversations that are yet to come.
	c.budget.Calls, c.budget.USD = c.budget.Calls/2, c.budget.USD/2
	switch mode := cfg.Capture.Effective(); {
	case mode != config.ModeBackground && mode != config.ModeReview:
		return c, "capture is " + string(mode)
	case r.Journal.ReadOnly() != nil:
		return c, "the journal takes no writes"
	case !live && cfg.Capture.Drafter != config.DrafterExtract:
		return c, "no session is open that may be captured"
	case c.drafter == config.DrafterExtract:
		return c, "the drafter is extract, which uses no model"
	case isClient(c.drafter) && !login.Whole() && !cfg.Capture.StoredLogin:
		return c, cmp.Or(login.Hidden(), unseen) + " (capture.stored_login)"
	case isClient(c.drafter) && r.limits.reached(c.account()) != "":
		return c, r.limits.reached(c.account())
	case !c.budget.Allows(model.Today()):
		return c, "half of a daily cap is spent, and the rest is kept for capture"
	}
	return c, ""
}

// idlePass runs the idle work if no request is due and capture may call a model.
func (r *Runner) idlePass(ctx context.Context) (more bool) {
	if r.Idle == nil || ctx.Err() != nil || r.manual.Load() > 0 || r.requestIsDue() {
		return false
	}
	c, obstacle := r.idleCaller()
	if obstacle != "" {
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
		q.Prompt, q.Model = string(prompt), cmp.Or(q.Model, c.cfg.Capture.Model)
		answer, called, err := c.ask(ctx, q)
		if called && err != nil {
			err = r.logins.redactError(err)
		}
		return answer, err
	})
}

// liveLogin returns the login of the session that was active last, among those that may be captured.
func (r *Runner) liveLogin(cfg *config.Config) (login host.Login, live bool) {
	var latest sessionLogin
	for session, s := range r.logins.all() {
		allowed := !strings.HasPrefix(session, noSession) && !s.over(clock.Now()) && (!s.unattended || cfg.Capture.Unattended)
		if allowed && s.version > latest.version {
			latest = s
		}
	}
	return r.Hosts.For(latest.login.Host()).Check(latest.login).Of(latest.login.Host()), latest.login != nil
}
