package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/capture/spool"
	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/lib/clock"
	"daybook/internal/model"
)

// A conversation is drafted by the client of the host that it came from, on the account that its session used, or not at all.
// This file holds that rule. The other drafters need none: api has a key that the user chose for it, and extract calls nobody.

// unseen is the obstacle of a login that is not known to be whole, where no more is known.
const unseen = "daybook cannot see all of the session's login"

// accountOf returns what is stored of a login.
func (r *Runner) accountOf(hostID string, login host.Login) (account events.Login) {
	account.Mark, account.Gateway = r.Hosts.For(hostID).Fingerprint(login)
	account.Hidden = !login.Whole()
	return account
}

func triggerAccount(t spool.Trigger) events.Login {
	return events.Login{Mark: t.Fingerprint, Gateway: t.Gateway, Hidden: t.Hidden}
}

// loginFor returns the login for a session's capture. If that may lead to another account than the session used,
// it also says why, and what the user can do. An empty login stands for the client's stored one.
func (r *Runner) loginFor(cfg *config.Config, hostID, session string, was events.Login) (login host.Login, obstacle string) {
	sessions := r.logins.all()
	from, found := source(sessions, hostID, session, was)
	if found {
		login = sessions[from].login
	}
	hidden := ""
	switch {
	case found && from == session && login.Checked():
		hidden = login.Hidden()
	case was.Hidden:
		hidden = unseen
	}
	switch {
	case hidden != "" && !cfg.Capture.StoredLogin:
		return login, r.hiddenObstacle(hostID, hidden)
	case !found && (was.Mark != 0 || was.Gateway):
		return nil, r.obstacle("the session had a key or an endpoint of its own, which daybook forgot when its service stopped",
			`Resume that session, or run "daybook capture" in a terminal that has its login.`)
	}
	return login, ""
}

func (r *Runner) hiddenObstacle(hostID, cause string) string {
	return r.obstacle(cause, fmt.Sprintf(`If %s's stored login is the same account, run "daybook config set --user capture.stored_login true". `+
		`Or run "daybook capture" in a terminal that has the session's key or token.`, r.Hosts.For(hostID).Profile().Name))
}

func (*Runner) obstacle(cause, choices string) string {
	return "Capture waits, so that no conversation goes to another account than its session's: " + cause + ". " + choices +
		` Or set capture.drafter to api, which has a key of its own, or to extract, which uses no model.`
}

// openAccounts returns the stored login of each request that has yet to be drafted, oldest first.
func (r *Runner) openAccounts(ctx context.Context) (accounts []sessionAccount) {
	for _, request := range r.openRequests() {
		if request.Drafted.Seq != 0 {
			continue
		}
		// Drafting reports a request that cannot be read, or was erased.
		if e, err := r.Journal.Get(ctx, request.Ref.Seq); err == nil && e.Body.Capture != nil {
			accounts = append(accounts, sessionAccount{request.Client, request.Session, e.Body.Capture.Stretch.Login})
		}
	}
	return accounts
}

type sessionAccount struct {
	host    string
	session string
	account events.Login
}

// accountObstacle says why the latest request that waits for a login does so, or returns "" if none does.
func (r *Runner) accountObstacle(ctx context.Context) (latest string) {
	cfg := r.Config.Load()
	if cfg.Capture.Effective() == config.ModeOff {
		return ""
	}
	for _, open := range r.openAccounts(ctx) {
		login, obstacle := r.loginFor(cfg, open.host, open.session, open.account)
		if obstacle != "" && isClient(r.drafterOf(cfg, open.host, login)) {
			latest = obstacle
		}
	}
	return latest
}

// tellAccountObstacle tells the user, once a day, that requests wait for a login.
func (r *Runner) tellAccountObstacle(ctx context.Context) {
	const group = "capture-account"
	if obstacle := r.accountObstacle(ctx); obstacle != "" {
		r.Notices.Raise(group+":"+model.Today().Day, obstacle)
	} else {
		r.Notices.ClearGroup(group)
	}
}

// A terminal is the login with which a person runs "daybook capture", for one host.
type terminal struct {
	host  string
	login host.Login
	// foreign has the sessions that are known to have used an account for which the login does not stand in.
	foreign map[string]events.Login
}

// terminalOf refuses a login that is not whole. Otherwise the login may stand in for a session's, since the person
// chose it and the session's may have expired. But having no credential is no choice.
func (r *Runner) terminalOf(ctx context.Context, hostID string, login host.Login) (terminal, error) {
	cfg, t := r.Config.Load(), terminal{host: hostID, login: login, foreign: map[string]events.Login{}}
	if cfg.Capture.StoredLogin || !isClient(r.drafterOf(cfg, hostID, login)) {
		return t, nil
	}
	if why := login.Hidden(); why != "" {
		return t, errors.New(r.hiddenObstacle(hostID, why))
	}
	known := r.openAccounts(ctx)
	for _, trigger := range spool.List(r.Project.JournalDir) {
		known = append(known, sessionAccount{host: trigger.Host, session: trigger.Session, account: triggerAccount(trigger)})
	}
	own := r.accountOf(hostID, login)
	for _, was := range known {
		keyed := was.account.Gateway || was.account.Mark != 0 // earlier versions gave a key a mark alone
		if keyed && !own.Gateway || was.account.Hidden && own.Mark == was.account.Mark {
			t.foreign[was.session] = was.account
		}
	}
	return t, nil
}

// accountFor returns the account on which a session is to be drafted from a terminal.
func (r *Runner) accountFor(t terminal, session string) events.Login {
	return cmp.Or(t.foreign[session], r.accountOf(t.host, t.login))
}

// lend gives a session the terminal's login, if that may stand in for its own, until done is called.
func (r *Runner) lend(t terminal, session string) (done func()) {
	if _, foreign := t.foreign[session]; foreign {
		return func() {}
	}
	before, known := r.logins.all()[session]
	r.touchLogin(session, t.login, before.unattended)
	return func() {
		switch {
		case !known || before.over(clock.Now()):
			r.endSession(session)
		case slices.Equal(r.logins.all()[session].login, t.login): // no hook has brought a newer one
			r.touchLogin(session, before.login, before.unattended)
		}
	}
}
