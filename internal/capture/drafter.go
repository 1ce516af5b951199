package capture

import (
	"cmp"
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
	"daybook/internal/capture/pipeline"
	"daybook/internal/capture/recur"
	"daybook/internal/config"
	"daybook/internal/host"
	"daybook/internal/host/contract"
	"daybook/internal/model"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// A job is one request being drafted.
type job struct {
	*Runner
	*excerpt
	cfg     *config.Config
	session string
	stretch *events.Stretch
	login   host.Login
	shown   map[events.Key]*events.Memory // as the model saw them
	result  events.Capture

	// What a model is shown besides the excerpt.
	recap   recap
	lessons []recur.Lesson
	habits  []recur.Habit

	log []gitcat.Message // in place of a conversation
}

// draftRequest returns the checked drafts for a request, from the drafter that the settings
// choose. It returns pipeline.ErrLater if the request has to wait.
func (r *Runner) draftRequest(ctx context.Context, request *events.Event) (events.Capture, error) {
	if request.Body.Capture == nil {
		return events.Capture{Final: true}, errors.New("the request was erased")
	}
	j := &job{Runner: r, cfg: r.Config.Load(), session: request.Actor.Session, stretch: request.Body.Capture.Stretch}
	var obstacle string
	j.login, obstacle = r.loginFor(j.cfg, j.stretch.Client, j.session, j.stretch.Login)
	j.result = events.Capture{Drafter: r.drafterOf(j.cfg, j.stretch.Client, j.login), Outcomes: map[string]int{}}
	switch {
	case j.cfg.Capture.Effective() == config.ModeOff && request.Actor.Kind == events.ActorHook,
		isClient(j.result.Drafter) && obstacle != "":
		return j.result, pipeline.ErrLater
	case j.result.Drafter != config.DrafterExtract:
		release, ok := r.prepareCall(j.cfg)
		if !ok {
			return j.result, pipeline.ErrLater
		}
		defer release()
	}

	started, entry := time.Now(), activity.Entry{Type: "capture.draft", Session: j.session, Detail: j.result.Drafter}
	err := j.draft(ctx)
	if errors.Is(err, model.ErrSpent) {
		return j.result, pipeline.ErrLater
	} else if err != nil {
		err = r.logins.redactError(err)
		j.result.Drafts, entry.Error = nil, err.Error()
	}
	j.handOverPersonal()
	j.result.Millis = time.Since(started).Milliseconds()
	entry.Millis, entry.Numbers = float64(j.result.Millis), map[string]float64{"drafts": float64(len(j.result.Drafts)), "usd": j.result.USD}
	r.Activity.Record(entry)
	return j.result, err
}

// host returns the adapter of the host that the conversation came from.
func (j *job) host() contract.Adapter { return j.Hosts.For(j.stretch.Client) }

// prepareCall reports whether there is budget for a call and room for its result, and otherwise tells
// the user which is missing. The room is held until release is called.
func (r *Runner) prepareCall(cfg *config.Config) (release func(), ok bool) {
	const noRoom = "capture-no-room"
	if today := model.Today(); !Budget(cfg).Allows(today) {
		r.Notices.Raise("capture-cap:"+today.Day, fmt.Sprintf("Capture has reached its daily cap for %s, and goes on tomorrow. "+
			`"daybook config set --user" raises capture.daily_calls or capture.daily_usd.`, today.Day))
		return nil, false
	}
	r.Notices.ClearGroup("capture-cap")
	release, err := r.results.reserve()
	if err != nil {
		r.Notices.Raise(noRoom, "Capture waits until it can store what it drafts: "+err.Error()+".")
		return nil, false
	}
	r.Notices.Clear(noRoom)
	return release, true
}

const reviewDoubt = "capture.mode is review"

func (j *job) draft(ctx context.Context) (err error) {
	if len(j.stretch.Commits) > 0 {
		return j.draftFromLog(ctx)
	}
	j.stretch = new(*j.stretch)
	j.stretch.Transcript = j.host().Locate(j.stretch.Transcript)
	j.excerpt, err = j.readExcerpt(ctx, j.stretch)
	if err != nil {
		j.result.Final = errors.Is(err, fs.ErrNotExist)
		return err
	}
	j.findRecurring(ctx)
	if j.result.Drafter == config.DrafterExtract {
		err = j.extract(ctx)
		j.proposeHabits(ctx)
	} else {
		err = j.consult(ctx)
	}
	if err != nil {
		return err
	}
	for i := range j.result.Drafts {
		d := &j.result.Drafts[i]
		d.Proposal.Draft, d.Proposal.Said = true, j.saidByPerson(d)
		if d.Proposal.Doubt == "" && j.cfg.Capture.Mode == config.ModeReview {
			d.Proposal.Doubt = reviewDoubt
		}
		if isSummary(d) {
			d.Notes.Session = j.session
		}
		if j.stretch.Past {
			if !j.revisesOwn(d) {
				d.Proposal.AsOf = max(1, events.At(j.end))
			}
			if d.Record != nil && !j.end.IsZero() { // so that an old summary does not push out a new one
				d.Record.CreatedAt = j.end.UTC().Format(time.RFC3339)
			}
		}
	}
	return nil
}

// revisesOwn reports whether a draft changes a memory that is as an earlier stretch of this session left it.
// However lately that was saved, it is older than this stretch.
func (j *job) revisesOwn(d *events.Draft) bool {
	m := j.Ledger.Memory(cmp.Or(d.Target, d.Proposal.Supersedes))
	if isSummary(d) {
		m = j.summary()
	}
	return m != nil && m.Origin.Author.Kind == events.ActorConsumer && m.Origin.Author.Session == j.session
}

// wants reports whether this job may draft in a category. A trivial session gets no summary, and commits
// make no preference.
func (j *job) wants(c events.Category) bool {
	if c == events.CategoryPreference && len(j.log) > 0 {
		return false
	}
	return j.cfg.Categories[c].Captures() && (c != events.CategorySessionSummary || slices.Contains(j.stretch.Categories, c))
}

// ask makes one call, and adds its cost to the result.
func (j *job) ask(ctx context.Context, q model.Question) (model.Answer, error) {
	c := caller{host: j.host(), log: j.Log, limits: &j.limits, cfg: j.cfg, drafter: j.result.Drafter, login: j.login, budget: Budget(j.cfg)}
	answer, called, err := c.ask(ctx, q)
	if called {
		j.result.Calls++
		j.result.USD += answer.USD
	}
	return answer, err
}

// relative returns a path within its worktree of the project, or "" for one outside them all.
func (r *Runner) relative(path string) string {
	if filepath.IsAbs(path) {
		top := r.Project.Root
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if p, err := project.Find(dir); err == nil && p.Root == r.Project.Root {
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
