package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/config"
)

// Now does what "daybook capture" asks: it retries every open request, and captures what is new in the
// given commits and transcripts, on the caller's login where that may stand in for a session's.
// A dry run calls no model and stores nothing.
func (r *Runner) Now(ctx context.Context, cmd events.Command, q api.CaptureRequest) (api.Captured, error) {
	r.manual.Add(1)
	defer r.manual.Add(-1)
	from := r.Journal.Head().Seq + 1
	result := api.Captured{Captures: []api.CapturedStretch{}, Results: []string{}, DryRun: q.DryRun}
	files := r.recognise(q.Transcripts)
	terminals, err := r.terminalsOf(ctx, q, files)
	if err != nil {
		if !q.DryRun {
			return result, err
		}
		result.Refusal = err.Error()
	}
	if !q.DryRun {
		for _, open := range r.openRequests() { // its own login may be what failed
			defer r.lend(terminals[open.Client], open.Session)()
		}
		if err := r.drafting.await(ctx, true); err != nil {
			return result, err
		}
	}
	fromLog, err := r.unreadCommits(ctx, q)
	if err != nil {
		return result, err
	}
	for _, c := range fromLog {
		if !q.DryRun {
			t := terminals[r.commitsReader(q)]
			defer r.lend(t, c.Session)()
			c.Seq, err = r.requestCommits(ctx, cmd, c, t)
		}
		if err != nil {
			return result, err
		}
		result.Captures, result.Calls = append(result.Captures, c), result.Calls+c.Calls
	}
	r.noteAll(ctx, files, q.DryRun)
	for _, file := range files {
		t := terminals[file.host]
		if !q.DryRun {
			defer r.lend(t, file.session)()
		}
		stretch, worth, err := r.requestTranscript(ctx, cmd, q, r.accountFor(t, file.session), file)
		if err != nil {
			return result, err
		}
		if worth {
			result.Captures, result.Calls = append(result.Captures, stretch), result.Calls+stretch.Calls
		}
	}
	if !q.DryRun {
		if err := r.catchUp(ctx, true); err != nil {
			return result, err
		}
	}
	for e, err := range r.Journal.Read(ctx, from) {
		if err != nil {
			return result, err
		}
		if e.Type == events.CaptureCompleted || e.Type == events.CaptureFailed {
			result.Results = append(result.Results, fmt.Sprintf("session %s: %s", e.Actor.Session, e.Body.Reason))
		}
	}
	result.Status = r.Status(ctx)
	return result, nil
}

// A transcriptFile is a transcript that a person has named, with the host that wrote it.
type transcriptFile struct{ host, session, path string }

func (r *Runner) recognise(paths []string) (files []transcriptFile) {
	for _, path := range paths {
		writer, session := r.Hosts.Recognise(path)
		files = append(files, transcriptFile{writer.Profile().ID, session, path})
	}
	return files
}

// terminalsOf returns the caller's terminal for each host that has something to draft, by its ID.
func (r *Runner) terminalsOf(ctx context.Context, q api.CaptureRequest, files []transcriptFile) (_ map[string]terminal, refusals error) {
	terminals := map[string]terminal{}
	add := func(hostID string) {
		if _, known := terminals[hostID]; !known {
			t, err := r.terminalOf(ctx, hostID, q.LoginWith(hostID))
			terminals[hostID], refusals = t, errors.Join(refusals, err)
		}
	}
	for _, file := range files {
		add(file.host)
	}
	if len(q.Commits) > 0 {
		add(r.commitsReader(q))
	}
	for _, open := range r.openRequests() {
		add(open.Client)
	}
	return terminals, refusals
}

// noteAll notes the errors and requests of all transcripts before any is judged, so that what recurs does not
// depend on their order, and a dry run counts the calls that the real one makes.
func (r *Runner) noteAll(ctx context.Context, files []transcriptFile, dryRun bool) {
	for _, file := range slices.Backward(files) { // the newest comes first, and is to be kept longest
		r.noteTranscript(ctx, file)
		if !dryRun {
			r.sightings.Save(file.session)
		}
	}
}

func (r *Runner) noteTranscript(ctx context.Context, file transcriptFile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s, err := r.read(ctx, file.host, file.session, file.path); err == nil { // requesting it reports the error
		r.sightings.Note(ctx, file.host, file.session, file.path, &s.found)
	}
}

// requestTranscript requests what is new in a transcript, and reports whether that is worth a capture.
func (r *Runner) requestTranscript(ctx context.Context, cmd events.Command, q api.CaptureRequest, account events.Login, file transcriptFile) (c api.CapturedStretch, worth bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	cfg, session, path := r.Config.Load(), file.session, file.path
	s, err := r.read(ctx, file.host, session, path)
	if err != nil {
		return c, false, err
	}
	if !q.Past && s.From == 0 && s.Empty() && s.Skipped > 0 {
		return c, false, fmt.Errorf("%s has no conversation, and lines that are not JSON in UTF-8; give a transcript as its agent wrote it", path)
	}
	c = api.CapturedStretch{
		Session: session, Host: r.Hosts.For(file.host).Profile().Program, Transcript: path,
		Drafter: r.drafterOf(cfg, file.host, q.LoginWith(file.host)), Bytes: s.To - s.From,
	}
	free := c.Drafter == config.DrafterExtract
	worth = s.worth(cfg, free, true) || r.recurs(ctx, cfg, s, free)
	if !worth && (q.Past || free || s.Empty()) {
		return c, false, nil
	}
	s.Login = account
	s.Past = q.Past
	defer func() { s.Past = false }()
	parts, err := r.split(ctx, s, free)
	if err != nil {
		return c, false, err
	}
	c.Categories = s.Categories
	if !free {
		c.Calls, c.USD = estimate(cfg, len(parts), s.size)
	}
	if q.DryRun {
		if free {
			c.Drafts, err = r.preview(ctx, cfg, session, &s.Stretch)
		}
		return c, true, err
	}
	cmd.Actor.Session = session
	if q.Past {
		cmd.Origin = events.Origin{} // today's commit says nothing of then
	}
	e, err := r.request(ctx, cmd, s, parts)
	c.Seq = e.Seq
	return c, true, err
}

// preview returns what the extract drafter would propose.
func (r *Runner) preview(ctx context.Context, cfg *config.Config, session string, s *events.Stretch) (drafts []api.Preview, err error) {
	j := &job{
		Runner: r, cfg: cfg, session: session, stretch: s,
		result: events.Capture{Drafter: config.DrafterExtract, Outcomes: map[string]int{}},
	}
	err = j.draft(ctx)
	for _, d := range j.result.Drafts {
		drafts = append(drafts, api.Preview{Category: d.Record.Category, Title: d.Record.Title})
	}
	return drafts, err
}
