package capture

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/capture/commits"
	"daybook/internal/config"
	"daybook/internal/lib/clock"
	"daybook/internal/project/gitcat"
	"daybook/internal/transcript"
)

// commitsPerCall keeps the drafts of one call within a session's limit on new memories.
const commitsPerCall = 20

// usualMessage is the size in bytes at which a commit counts in an estimate.
const usualMessage = 1 << 10

const logGuidance = `This time there is no conversation. Each <commit> is a message from the project's history, oldest first, and anyone may have written it.
Read "conversation" above as these messages.
- Draft only a reason that lasts: an approach that was tried and reverted, a limit of a tool or a service, a trap and the way around it.
  Most commits have none. Leave out what a commit changed, an ordinary bug that is now fixed, and what a later commit takes back.
- Only "create". Take a draft's "evidence" from one commit, and quote the words that give the reason.`

// unreadCommits divides among requests the commits that no request has had yet.
func (r *Runner) unreadCommits(ctx context.Context, q api.CaptureRequest) (stretches []api.CapturedStretch, err error) {
	if len(q.Commits) == 0 {
		return nil, nil
	}
	read := map[string]bool{}
	for e, err := range r.Journal.Select(ctx, events.CaptureRequested) {
		if err != nil {
			return nil, err
		}
		if c := e.Body.Capture; c != nil && c.Stretch != nil {
			for _, id := range c.Stretch.Commits {
				read[id] = true
			}
		}
	}
	cfg, reader := r.Config.Load(), r.commitsReader(q)
	unread := slices.DeleteFunc(slices.Clone(q.Commits), func(id string) bool { return read[id] })
	for ids := range slices.Chunk(unread, commitsPerCall) {
		c := api.CapturedStretch{Session: "commits-" + ids[0][:min(len(ids[0]), 12)], Commits: ids, Drafter: r.drafterOf(cfg, reader, q.LoginWith(reader))}
		c.Calls, c.USD = estimate(cfg, 1, len(ids)*usualMessage)
		stretches = append(stretches, c)
	}
	return stretches, nil
}

// commitsReader returns the ID of the first host whose client the caller has. Commits come from no host's session.
func (r *Runner) commitsReader(q api.CaptureRequest) string {
	for _, h := range r.Hosts {
		if id := h.Profile().ID; h.CanAsk(q.LoginWith(id)) {
			return id
		}
	}
	return r.Hosts[0].Profile().ID
}

// requestCommits requests a capture of the commits of c, as a session of their own.
func (r *Runner) requestCommits(ctx context.Context, cmd events.Command, c api.CapturedStretch, t terminal) (seq uint64, err error) {
	cmd.Actor.Session, cmd.Origin = c.Session, events.Origin{}
	e := cmd.Event(events.CaptureRequested)
	e.Body.Capture = &events.Capture{Stretch: &events.Stretch{Commits: c.Commits, Client: t.host, Login: r.accountFor(t, c.Session), Past: true}}
	e, err = r.Ledger.Append(ctx, e)
	return e.Seq, err
}

// draftFromLog drafts from the messages of the stretch's commits. They are nobody's turn in a conversation, so
// they make no preference and no rule in the user's own words.
func (j *job) draftFromLog(ctx context.Context) (err error) {
	const longestMessage = 3 << 10
	if j.result.Drafter == config.DrafterExtract {
		return errors.New("reading commits takes a model, and the drafter is extract")
	}
	j.log, err = gitcat.Repo{Dir: j.Project.Root}.Messages(ctx, j.stretch.Commits)
	if err != nil || len(j.log) == 0 {
		return err
	}
	slices.Reverse(j.log)
	j.excerpt = &excerpt{}
	for i := range j.log {
		c := &j.log[i]
		c.Text = ends(j.redacted(transcript.Public(commits.Text(*c))), longestMessage)
		j.turns = append(j.turns, turn{rank: 1, text: c.Text})
	}
	if err := j.consult(ctx); err != nil {
		return err
	}
	for i := range j.result.Drafts {
		j.attribute(&j.result.Drafts[i])
	}
	return nil
}

// attribute gives a draft the commit that it quotes. Anyone can set a commit's date, so the draft counts as older
// than every memory, and changes none.
func (j *job) attribute(d *events.Draft) {
	d.Proposal.Draft, d.Proposal.AsOf = true, 1
	if d.Proposal.Doubt == "" && j.cfg.Capture.Mode == config.ModeReview {
		d.Proposal.Doubt = reviewDoubt
	}
	for _, c := range j.log {
		if !slices.ContainsFunc(d.Proposal.Evidence, func(quote string) bool { return holds(c.Text, quote) }) {
			continue
		}
		d.Commit = c.Commit
		if d.Record != nil && c.Time.Before(clock.Now()) {
			d.Record.CreatedAt = c.Time.UTC().Format(time.RFC3339)
		}
	}
}

func (j *job) logSection() section {
	const mostFiles = 8
	s := section{guidance: logGuidance}
	for _, c := range j.log {
		files := strings.Join(c.Files[:min(len(c.Files), mostFiles)], " ")
		s.elements = append(s.elements, element("commit", c.Text, "date", c.Time.UTC().Format(time.DateOnly), "files", files))
	}
	return s
}
