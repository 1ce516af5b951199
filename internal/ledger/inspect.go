package ledger

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/lib/plain"
	"daybook/internal/project/memdir"
	"daybook/internal/secrets"
	"daybook/projections/views"
)

// condition is how a file stands to the journal.
type condition int

const (
	current    condition = iota // it is the memory's view, byte for byte
	respelled                   // it says the same in other bytes, as after git changed its line ends
	missing                     // a memory has no file
	foreign                     // it is a person's own file, where no memory has a view
	checkedOut                  // git put it there, so it is no edit
	unmerged                    // git has it in a conflict
	outdated                    // it equals an earlier revision, or its memory was cleaned
	reverted                    // it equals an earlier revision, and the latest one was adopted from it
	edited                      // it is a valid record that is new or changed
	refused                     // it is a valid record that must not be adopted
	invalid                     // it is no record
	unread                      // it is not safe to read, or cannot be read
)

// A finding is a file, read and judged.
type finding struct {
	views.Place
	condition
	memory   *events.Memory // at that place, or nil
	data     []byte
	record   *events.Record // in data, if it has been judged and is valid
	redacted []string       // the rules that found a secret in it
	known    bool           // record is one of the memory's revisions
	adoption events.Event   // if edited or reverted
	err      error          // why it is foreign, refused, invalid or unread
}

// hasView reports whether a memory's view belongs at the place.
func (f *finding) hasView() bool { return f.memory != nil && !f.memory.Cleaned() }

// theirs reports whether the file is none of daybook's, and in no view's way.
func (f *finding) theirs() bool {
	return f.condition == foreign || f.condition == unread && !f.hasView()
}

var errRival = errors.New("it is an edit of a memory that has lost this id to a teammate's")

// renamedID matches what Memory.Renamed makes of an id.
var renamedID = regexp.MustCompile(`^(.+)-([0-9a-f]{6,})$`)

// ruleAdopted marks a revision that came from a file.
const ruleAdopted events.Rule = "adopted"

// The reasons for an adoption.
const reasonNew, reasonEdited = "a new file was found", "the file was edited"

// read starts a finding, which judge must finish unless it is decided. expected is an earlier revision
// that the file probably shows, or nil; it saves asking the journal.
func (l *Ledger) read(tree *views.Tree, place views.Place, expected *events.Memory) (f finding, decided bool) {
	f = finding{Place: place, memory: l.state.At(place.Category, place.Slug)}
	f.data, f.err = tree.Read(place)
	hasView := f.hasView()
	switch {
	case errors.Is(f.err, fs.ErrNotExist) && hasView:
		f.condition, f.err = missing, nil
	case errors.Is(f.err, fs.ErrNotExist):
		f.condition, f.err = current, nil
	case f.err != nil:
		f.condition = unread
	case l.state.Erased(place.Category, place.Slug) && memdir.MeantAsRecord(f.data):
		f.condition, f.err = refused, errErasedCopy
	case hasView && bytes.Equal(f.data, f.memory.View()):
		f.condition = current
	case expected != nil && bytes.Equal(f.data, expected.View()):
		f.condition = outdated
	default:
		return f, false
	}
	return f, true
}

// judge decides on a file whose bytes are not its memory's view. It only reads, so many may run at once.
func (l *Ledger) judge(ctx context.Context, f *finding) {
	found, err := events.ParseView(f.data, f.Category, f.Slug)
	switch {
	case err != nil && !f.hasView() && !memdir.MeantAsRecord(f.data):
		f.condition, f.err = foreign, err
		return
	case errors.Is(err, events.ErrTooLarge):
		f.condition, f.err = unread, err
		return
	case err != nil:
		f.condition, f.err = invalid, err
		return
	}
	redacted := secrets.Redact(found)
	asWritten := found
	if len(redacted) > 0 { // The journal may have it with its secret, from a release that did not know it for one.
		asWritten, _ = events.ParseView(f.data, f.Category, f.Slug)
	}
	found.ID, asWritten.ID = f.Slug, f.Slug
	f.record, f.redacted = found, redacted
	key := l.keyOf(found)
	if l.state.ErasedKey(key) || l.state.Erased(f.Category, f.Slug) {
		f.condition, f.err = refused, errErasedCopy
		return
	}
	rival := l.state.Folded(key)
	if rival != nil && f.memory != nil && rival.Key == f.memory.Key {
		rival = nil
	}
	wentBack := false
	if m := cmp.Or(rival, f.memory); m != nil {
		if rival == nil && !m.Cleaned() && asWritten.Matches(m.Record) {
			f.condition = respelled
			return
		}
		known, err := l.isRevision(ctx, m, found)
		if !known && err == nil && asWritten != found {
			known, err = l.isRevision(ctx, m, asWritten)
		}
		f.condition, f.known, f.err = outdated, known, err
		if err != nil {
			f.condition = unread
		}
		wentBack = known && rival == nil && l.takesEditBack(m, found)
		if known && !wentBack || err != nil {
			return
		}
	}
	if rival != nil {
		f.record = nil // It is not the memory at this place.
		f.condition, f.err = refused, errRival
		return
	}

	cmd := l.As(events.Actor{Kind: events.ActorFile})
	cmd.Rule, cmd.Reason = ruleAdopted, reasonNew
	if f.memory != nil {
		cmd.Reason = reasonEdited
	}
	f.adoption, err = cmd.Adopt(f.memory, found, f.data)
	l.finishAdoption(f, err)
	if wentBack {
		f.condition = reverted
	}
}

// finishAdoption makes a finding edited, unless its adoption is refused here or has been already.
func (l *Ledger) finishAdoption(f *finding, refusal error) {
	f.condition, f.err = edited, refusal
	if refusal == nil {
		f.err = cmp.Or(checkRevisable(f.memory), checkRewritten(&f.adoption, f.data))
	}
	if f.err != nil {
		f.condition = refused
	}
	f.adoption.Body.Redacted = f.redacted
	if f.memory == nil {
		f.adoption.Key = l.keyOf(f.record)
	}
}

// checkRewritten makes sure that the view of an adoption can be read again. It may pass a limit that the file kept to,
// since it has the missing fields, and a marker in the place of each secret.
func checkRewritten(adoption *events.Event, file []byte) error {
	if adoption.Body.File != nil {
		return nil
	}
	r := adoption.Body.Record
	view := r.JSON()
	if bytes.Equal(view, file) {
		return nil
	}
	_, err := events.ParseView(view, r.Category, r.ID)
	return err
}

// keyOf returns the key of the memory that a file's record shows. That of a renamed memory comes from the
// id that it was given at first, and the digits after that id say so. Where a long id was cut to make room
// for them, the title gives it again.
func (l *Ledger) keyOf(r *events.Record) events.Key {
	key := events.KeyOf(r.Category, r.ID, r.CreatedAt)
	parts := renamedID.FindStringSubmatch(r.ID)
	if parts == nil || l.state.Folded(key) != nil || l.state.ErasedKey(key) {
		return key
	}
	for _, id := range []string{parts[1], r.TitleSlug()} {
		if minted := events.KeyOf(r.Category, id, r.CreatedAt); strings.HasPrefix(minted.String(), parts[2]) {
			return minted
		}
	}
	return key
}

// isRevision reports whether found says what m has said at any time.
func (l *Ledger) isRevision(ctx context.Context, m *events.Memory, found *events.Record) (bool, error) {
	for _, seq := range slices.Backward(m.Revisions) {
		e, err := l.journal.Get(ctx, seq)
		if err != nil {
			return false, err
		}
		if e.Erased {
			continue
		}
		probe := *found
		probe.ID = e.Body.Record.ID
		if probe.Matches(e.Body.Record) { // m may have been renamed
			return true, nil
		}
	}
	return false, nil
}

func (l *Ledger) inspect(ctx context.Context, tree *views.Tree, place views.Place, expected *events.Memory) finding {
	f, decided := l.read(tree, place, expected)
	if !decided {
		l.judge(ctx, &f)
	}
	return f
}

// problem describes a finding to the user.
func (f *finding) problem() views.Problem {
	p := views.Problem{Path: f.String()}
	if f.memory != nil {
		p.Path = views.PlaceOf(secrets.Record(f.memory.Record)).String()
	}
	switch f.condition {
	case missing:
		p.What = "missing"
	case outdated:
		p.What = "shows an earlier revision"
	case checkedOut:
		p.What = f.difference()
	case unmerged:
		p.What = "in a merge conflict, and left alone until that is resolved"
	case reverted:
		return revertProblem(f)
	case foreign:
		p.What = "left alone, since it is not a memory: " + oneLine(f.err)
	case edited:
		p.What = "changed, and not adopted yet"
	case refused:
		p.What = "not adopted: " + f.err.Error()
		if errors.Is(f.err, events.ErrRevival) {
			p.What += ": " + f.memory.Inactive().Error()
		}
	case invalid:
		p.What = "invalid: " + f.err.Error()
	case unread:
		p.What = f.err.Error()
	case current, respelled:
	}
	return p
}

// difference says how a file that git has checked out differs from its memory.
func (f *finding) difference() string {
	switch {
	case f.record == nil && f.err != nil:
		return "does not count: " + oneLine(f.err)
	case f.memory == nil:
		return "new on this branch"
	case f.known:
		return "shows an earlier revision"
	}
	return "changed on this branch"
}

// oneLine returns an error as it fits into a message.
func oneLine(err error) string { return plain.Clip(strings.ReplaceAll(err.Error(), "\n", "; "), 500) }
