package ledger

import (
	"cmp"
	"context"
	"slices"

	"daybook/events"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/ledger/threeway"
	"daybook/internal/project/gitcat"
	"daybook/internal/secrets"
)

// outcomeOf returns what the memory m, which may be nil, should say after a change. Its record is nil if the change
// means nothing for m.
func (l *Ledger) outcomeOf(ctx context.Context, git *gitcat.Reader, c *committed, m *events.Memory) (none threeway.Outcome, _ error) {
	switch {
	case c.Kind == gitlog.Dropped && (m == nil || !m.Head.Committed || sameText(fileAt(l.project.Root, c.Place), m.View())):
		// What the user has saved, or keeps in the file, counts with or without a commit.
		return none, nil
	case c.Kind == gitlog.Replaced:
		return l.replacedOutcome(ctx, git, c, m), nil
	case m == nil:
		return threeway.Outcome{Record: c.record}, nil
	case c.record != nil && c.record.Matches(m.Record):
		return none, nil
	case c.Kind == gitlog.Resolved:
		if !sameText(fileAt(c.Top, c.Place), c.data) { // The file has gone on from there.
			return none, nil
		}
		return threeway.Outcome{Record: c.record}, nil
	case c.Returned && c.record != nil && !m.Active() && !m.Head.Pulled: // Any change that was still to land has ended with the memory.
		return threeway.Outcome{Record: c.record}, nil
	}
	versions := l.versionsOf(ctx, git, c, m)
	if c.Kind == gitlog.Own {
		return l.ownOutcome(ctx, m, versions[0], versions[len(versions)-1])
	}
	revisions, err := l.revisionsOf(ctx, m)
	if err != nil {
		return none, err
	}
	return threeway.Follow(revisions, versions), nil
}

// ownOutcome treats a commit of the user's as the edit that it recorded, unless the journal has seen that edit.
func (l *Ledger) ownOutcome(ctx context.Context, m *events.Memory, before, after *events.Record) (none threeway.Outcome, _ error) {
	if before != nil && before.Matches(m.Record) {
		return threeway.Outcome{Record: after}, nil
	}
	if known, err := l.isRevision(ctx, m, after); err != nil || known {
		return none, err
	}
	if before == nil {
		return threeway.Outcome{Record: after}, nil
	}
	return threeway.Outcome{Record: threeway.Transplant(m.Record, before, after)}, nil
}

// replacedOutcome takes back those of the user's changes that their own merge or rebase has left out.
func (l *Ledger) replacedOutcome(ctx context.Context, git *gitcat.Reader, c *committed, m *events.Memory) (outcome threeway.Outcome) {
	read := func(id string) *events.Record {
		data, _ := git.Blob(ctx, id)
		r, _, _ := parseRedacted(data, c.Place)
		return r
	}
	base := read(c.Versions[0])
	side := func(id string) *events.Record {
		if id == "" {
			return threeway.Removed(base)
		}
		return read(id)
	}
	if m != nil {
		outcome.Record = threeway.Withdraw(m.Record, base, side(c.Versions[1]), side(c.Versions[2]), side(c.Last()))
	}
	return outcome
}

// versionsOf reads the versions of a change. It leaves out those that are invalid or that a partial clone lacks. If
// that is the first, m is taken to have followed it.
func (l *Ledger) versionsOf(ctx context.Context, git *gitcat.Reader, c *committed, m *events.Memory) (versions []*events.Record) {
	for i, id := range c.Versions {
		var r *events.Record
		switch {
		case id == "" && i == 0:
		case id == "":
			r = threeway.Removed(versions[len(versions)-1])
		case id == c.Last():
			r = c.record
		default:
			data, _ := git.Blob(ctx, id)
			r, _, _ = parseRedacted(data, c.Place)
			if r == nil && i == 0 {
				r = m.Record
			}
		}
		if r != nil || i == 0 {
			versions = append(versions, r)
		}
	}
	return versions
}

// revisionsOf returns m's revisions by rank, under the id that m has now and without their secrets.
func (l *Ledger) revisionsOf(ctx context.Context, m *events.Memory) (revisions []threeway.Revision, _ error) {
	var all []events.Event
	for _, seq := range m.Revisions {
		e, err := l.journal.Get(ctx, seq)
		if err != nil {
			return nil, err
		}
		if !e.Erased {
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b events.Event) int { return cmp.Or(cmp.Compare(a.Lamport, b.Lamport), a.ID.Compare(b.ID)) })
	for _, e := range all {
		r := *secrets.Record(e.Body.Record)
		r.ID = m.Record.ID
		revisions = append(revisions, threeway.Revision{Record: &r, Committed: e.Body.Origin.Committed, Pulled: e.Pulled()})
	}
	return revisions, nil
}
