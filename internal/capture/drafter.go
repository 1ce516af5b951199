package capture

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/capture/spool"
	"daybook/internal/config"
	"daybook/internal/ledger"
	"daybook/internal/model"
	"daybook/internal/notice"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/projections/consumers"
)

// A Drafter drafts with whichever of claude, api and extract the configuration names.
type Drafter struct {
	Ledger   *ledger.Ledger
	Project  project.Project
	Config   *config.Files
	Notices  notice.Board
	Activity activity.Log
	Logins   *Logins
}

// A job is one request being drafted.
type job struct {
	*Drafter
	*excerpt
	cfg     *config.Config
	session string
	stretch *events.Stretch
	login   spool.Login
	shown   map[events.Key]*events.Memory // as the model saw them
	result  events.Capture
}

func drafterOf(cfg *config.Config, login spool.Login) string {
	switch {
	case cfg.Capture.Drafter != config.DrafterAuto:
		return cfg.Capture.Drafter
	case model.Client{Login: login}.Path() != "":
		return config.DrafterClaude
	}
	return config.DrafterExtract
}

// Budget returns the caps that the configuration sets.
func Budget(cfg *config.Config) model.Budget {
	return model.Budget{Calls: cfg.Capture.DailyCalls, USD: cfg.Capture.DailyUSD}
}

// Draft returns the checked drafts for a request, or consumers.ErrLater.
func (d *Drafter) Draft(ctx context.Context, request *events.Event) (events.Capture, error) {
	if request.Body.Capture == nil {
		return events.Capture{Final: true}, errors.New("the request was erased")
	}
	j := &job{Drafter: d, cfg: d.Config.Load(), session: request.Actor.Session, stretch: request.Body.Capture.Stretch}
	var known bool
	j.login, known = d.Logins.find(j.session, j.stretch.Login)
	j.result = events.Capture{Drafter: drafterOf(j.cfg, j.login), Outcomes: map[string]int{}}
	switch {
	case j.cfg.Capture.Effective() == config.ModeOff && request.Actor.Kind == events.ActorHook,
		j.result.Drafter == config.DrafterClaude && !known:
		return j.result, consumers.ErrLater
	case j.result.Drafter != config.DrafterExtract && !Budget(j.cfg).Allows(model.Today()):
		d.Notices.Raise("capture-cap:"+model.Today().Day, fmt.Sprintf("Capture has reached its daily cap for %s, and goes on tomorrow. "+
			`"daybook config set --user" raises capture.daily_calls or capture.daily_usd.`, model.Today().Day))
		return j.result, consumers.ErrLater
	}

	started, entry := time.Now(), activity.Entry{Type: "capture.draft", Session: j.session, Detail: j.result.Drafter}
	err := j.draft(ctx)
	if errors.Is(err, model.ErrSpent) {
		return j.result, consumers.ErrLater
	} else if err != nil {
		said := secrets.String(err.Error())
		d.Logins.redact(&said)
		j.result.Drafts, err, entry.Error = nil, errors.New(string(said)), string(said)
	}
	j.result.Millis = time.Since(started).Milliseconds()
	entry.Millis, entry.Numbers = float64(j.result.Millis), map[string]float64{"drafts": float64(len(j.result.Drafts)), "usd": j.result.USD}
	d.Activity.Record(entry)
	return j.result, err
}

func (j *job) draft(ctx context.Context) (err error) {
	if j.excerpt, err = j.Drafter.excerpt(ctx, j.stretch); err != nil {
		j.result.Final = errors.Is(err, fs.ErrNotExist)
		return err
	}
	if j.result.Drafter == config.DrafterExtract {
		err = j.extract(ctx)
	} else {
		err = j.consult(ctx)
	}
	if err != nil {
		return err
	}
	for i := range j.result.Drafts {
		d := &j.result.Drafts[i]
		if d.Proposal.Draft = true; d.Proposal.Doubt == "" && j.cfg.Capture.Mode == config.ModeReview {
			d.Proposal.Doubt = "capture.mode is review"
		}
		if d.Record != nil && d.Record.Category == events.CategorySessionSummary {
			d.Notes.Session = j.session
		}
		if j.stretch.Past {
			d.Proposal.AsOf = max(1, events.At(j.end))
			if d.Record != nil && !j.end.IsZero() { // so that an old summary does not push out a new one
				d.Record.CreatedAt = j.end.UTC().Format(time.RFC3339)
			}
		}
	}
	return nil
}

// wants reports whether this job may draft in a category. A trivial session gets no summary.
func (j *job) wants(c events.Category) bool {
	return j.cfg.Categories[c].Captures() && (c != events.CategorySessionSummary || slices.Contains(j.stretch.Categories, c))
}

// ask makes one call, within the budget and the deadline.
func (j *job) ask(ctx context.Context, q model.Question) (model.Answer, error) {
	if err := Budget(j.cfg).Reserve(); err != nil {
		return model.Answer{}, err
	}
	seconds := j.cfg.Capture.TimeoutSeconds
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(seconds)*time.Second,
		fmt.Errorf("the model did not answer within %d s (capture.timeout_seconds)", seconds))
	defer cancel()
	ask := model.Client{Login: j.login}.Ask
	if j.result.Drafter == config.DrafterAPI {
		ask, q.System = model.API(j.cfg.Model).Ask, q.System+"\nAnswer with one JSON object of this schema, and nothing else:\n"+q.Schema
	}
	answer, err := ask(ctx, q)
	j.result.Calls, j.result.USD = j.result.Calls+1, j.result.USD+answer.USD
	return answer, errors.Join(err, model.Charge(answer.USD))
}

// relative returns a path within its worktree of the project, or "" for one outside them all.
func (d *Drafter) relative(path string) string {
	if filepath.IsAbs(path) {
		top := d.Project.Root
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if p, err := project.Find(dir); err == nil && p.Root == d.Project.Root {
				top, path = p.Worktree, filepath.Join(p.Launch, strings.TrimPrefix(path, dir))
				break
			}
		}
		path, _ = filepath.Rel(top, path)
	}
	if !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(path)
}
