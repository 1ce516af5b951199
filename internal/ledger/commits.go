package ledger

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/ledger/threeway"
	"daybook/internal/lib/gitcat"
	"daybook/internal/lib/panics"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
	"daybook/internal/secrets"
	"daybook/projections/views"
)

// maxBlob is the size of the largest committed file that is read.
const maxBlob = 4 * events.MaxRecordBytes

// A committed is a change of a memory's file in git, with the content that it ends in.
type committed struct {
	gitlog.Change
	views.Place
	data     []byte
	record   *events.Record // nil if the file was removed, or err is set
	redacted []string
	err      error
}

// adoptChanges commits what git's changes call for. It reports false if a partial clone lacks a file of the default
// branch. The views are left due, since they are judged by the cursor that follows.
func (l *Ledger) adoptChanges(ctx context.Context, next *gitlog.Cursor, changes []gitlog.Change) (whole bool, err error) {
	paused := l.views.paused
	l.views.paused = true
	defer func() { l.views.paused = paused }()

	var edits, removals []committed
	for _, change := range changes {
		switch place, ok := placeAt(change.Path); {
		case !ok || l.state.Erased(place.Category, place.Slug):
		case change.Last() == "":
			removals = append(removals, committed{Change: change, Place: place})
		default:
			edits = append(edits, committed{Change: change, Place: place})
		}
	}
	const task = "Reading committed memories"
	defer l.progress(task, len(edits), len(edits))
	whole = true
	for done := 0; done < len(edits); {
		l.progress(task, done, len(edits))
		batch := firstBatch(edits[done:])
		complete, err := l.adoptCommitted(ctx, batch)
		if err != nil {
			return false, err
		}
		whole, done = whole && complete, done+len(batch)
	}
	return whole, l.adoptRemovals(ctx, next, removals)
}

// firstBatch returns as many of the changes as are decided on one state. It has no place twice.
func firstBatch(all []committed) []committed {
	seen := map[views.Place]bool{}
	for i := range all {
		if i == scanBatch || seen[all[i].Place] {
			return all[:i]
		}
		seen[all[i].Place] = true
	}
	return all
}

// placeAt returns the place that a path from the top of a worktree names, if any.
func placeAt(path string) (views.Place, bool) {
	folder, name, _ := strings.Cut(strings.TrimPrefix(path, project.MemoryDir+"/"), "/")
	slug, isJSON := strings.CutSuffix(name, ".json")
	for _, category := range events.Categories() {
		if category.Folder() == folder {
			return views.Place{Category: category, Slug: slug}, isJSON && events.IsSlug(slug)
		}
	}
	return views.Place{}, false
}

// parseRedacted returns the record in a file without its secrets, and the rules that found any.
func parseRedacted(data []byte, place views.Place) (r *events.Record, redacted []string, err error) {
	if r, err = events.ParseView(data, place.Category, place.Slug); err != nil {
		return nil, nil, err
	}
	redacted = secrets.Redact(r)
	r.ID = place.Slug
	return r, redacted, nil
}

// adoptCommitted adopts the changes of one batch that leave a file. It reports false if git lacks one of those files.
func (l *Ledger) adoptCommitted(ctx context.Context, changes []committed) (whole bool, err error) {
	git := &gitcat.Reader{Dir: l.project.Root, MaxSize: maxBlob}
	defer git.Close() //nolint:errcheck // Blob reports each failure
	var parsers errgroup.Group
	parsers.SetLimit(runtime.GOMAXPROCS(0))
	var present []*committed
	for i := range changes {
		c := &changes[i]
		data, ok := git.Blob(ctx, c.Last())
		if !ok {
			continue
		}
		c.data, present = data, append(present, c)
		parsers.Go(func() error {
			return panics.Catch(l.log, "read a committed file", func() error {
				c.record, c.redacted, c.err = parseRedacted(c.data, c.Place)
				return ctx.Err()
			})
		})
	}
	if err := cmp.Or(parsers.Wait(), ctx.Err()); err != nil {
		return false, err
	}
	waiting, err := l.heldRemovals(ctx)
	if err != nil {
		return false, err
	}
	var batch []events.Event
	for _, c := range present {
		adoption, err := l.decideCommitted(ctx, git, c)
		if err != nil {
			return false, err
		}
		batch = append(batch, slices.Concat(l.withdrawRemoval(waiting, c), adoption)...)
	}
	if len(batch) > 0 {
		err = l.commit(ctx, batch)
	}
	return len(present) == len(changes), err
}

// decideCommitted returns the event, if any, that brings a memory up to date with its committed file.
func (l *Ledger) decideCommitted(ctx context.Context, git *gitcat.Reader, c *committed) ([]events.Event, error) {
	m := l.state.At(c.Category, c.Slug)
	if c.err != nil {
		if m != nil || memdir.MeantAsRecord(c.data) {
			l.notices.Post(fmt.Sprintf("%s is not a valid memory in commit %.7s, so that change does not count: %s", c.Change.Path, c.Commit.ID, oneLine(c.err)))
		}
		return nil, nil //nolint:nilerr // the user has been told, and the other changes still count
	}
	key := l.keyOf(c.record)
	if rival := l.state.Folded(key); l.state.ErasedKey(key) || rival != nil && (m == nil || rival.Key != m.Key) || checkRevisable(m) != nil {
		return nil, nil
	}
	outcome, err := l.outcomeOf(ctx, git, c, m)
	switch r := outcome.Record; {
	case err != nil || r == nil:
		return nil, err
	case m == nil:
	case r.Matches(m.Record), r != c.record && threeway.Same(r, m.Record), m.Cleaned() && r.Status == events.StatusRetired:
		return nil, nil
	}

	e := l.commandOf(c).AdoptAsIs(m, outcome.Record, c.data)
	e.Body.Redacted = c.redacted
	if m == nil {
		e.Key = key
	}
	if err := checkRewritten(&e, c.data); err != nil {
		l.notices.Post(fmt.Sprintf("%s in commit %.7s was not adopted: %s", c.Change.Path, c.Commit.ID, oneLine(err)))
		return nil, nil
	}
	if len(c.redacted) > 0 {
		l.notices.Post(fmt.Sprintf("%s holds a secret (%s) in commit %.7s. The memory was adopted without it. Remove it from the file, and rotate it.",
			c.Change.Path, strings.Join(c.redacted, ", "), c.Commit.ID))
	}
	if err := e.Body.Record.CheckTimes(); err != nil {
		l.notices.Post(c.Change.Path + ": adopted, but " + err.Error())
	}
	if len(outcome.Lost) > 0 {
		err = l.overrule(ctx, &e, m, outcome.Lost)
	}
	return []events.Event{e}, err
}

// overrule makes e a rival of m's revision, not its successor. That revision then waits in review, as one does that
// has lost to a teammate's.
func (l *Ledger) overrule(ctx context.Context, e *events.Event, m *events.Memory, lost []string) error {
	head, err := l.journal.Get(ctx, m.Head.Seq)
	if err != nil {
		return err
	}
	e.Parent = head.Parent
	l.notices.Post(fmt.Sprintf(`%s: commit %.7s on %s changed %s, and so did you. The commit counts, and "daybook review" has your version.`,
		m.Record.ID, e.Body.Origin.Commit, e.Body.Origin.Branch, strings.Join(lost, ", ")))
	return nil
}

// commandOf returns the command that adopts a change in the name of its commit.
func (l *Ledger) commandOf(c *committed) events.Command {
	label := func(text string) string {
		return plain.Clip(plain.Line(secrets.Text(strings.ToValidUTF8(text, "\uFFFD"))), 200)
	}
	author := label(c.Commit.Author)
	cmd := l.As(events.Actor{Kind: events.ActorFile, Name: author})
	cmd.Origin = events.Origin{Branch: label(c.Branch), Commit: c.Commit.ID, Committed: true, CommitAuthor: author, Subject: label(c.Commit.Subject)}
	cmd.Rule = ruleAdopted
	switch {
	case c.Last() == "":
		cmd.Reason = "the file was removed"
	case l.state.At(c.Category, c.Slug) == nil:
		cmd.Reason = reasonNew
	default:
		cmd.Reason = reasonEdited
	}
	return cmd
}

// fileAt returns the file at a place in the worktree at top, or nil.
func fileAt(top string, place views.Place) []byte {
	tree := views.Open(top)
	defer tree.Close()
	data, _ := tree.Read(place)
	return data
}

// sameText reports whether two files are equal but for the line ends, which git may convert.
func sameText(a, b []byte) bool {
	unix := func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
	return a != nil && b != nil && bytes.Equal(unix(a), unix(b))
}
