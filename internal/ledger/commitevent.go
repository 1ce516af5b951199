package ledger

import (
	"context"
	"fmt"
	"strings"

	"daybook/events"
	"daybook/internal/ledger/threeway"
	"daybook/internal/lib/plain"
	"daybook/internal/project/gitcat"
	"daybook/internal/project/memdir"
	"daybook/internal/secrets"
)

// decideCommitted returns the event, if any, that brings a memory up to date with its committed file.
func (l *Ledger) decideCommitted(ctx context.Context, git *gitcat.Reader, c *committed) ([]events.Event, error) {
	m := l.state.At(c.Category, c.Slug)
	if c.err != nil {
		if m != nil || memdir.MeantAsRecord(c.data) {
			l.notices.Post(fmt.Sprintf("%s is not a valid memory in commit %.7s, so that change does not count: %s", c.Change.Path, c.Commit.ID, oneLine(c.err)))
		}
		return nil, nil
	}
	key := l.keyOf(c.record)
	if rival := l.state.Folded(key); l.state.ErasedKey(key) || rival != nil && (m == nil || rival.Key != m.Key) || checkRevisable(m) != nil {
		return nil, nil //nolint:nilerr // a memory that cannot be revised stays as it is, and the other changes still count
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
