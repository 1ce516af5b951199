package events

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"

	"daybook/internal/lib/cuelist"
)

// Limits on an event that another device wrote.
const (
	maxEnvelope = 4 << 10
	maxBody     = 1000 << 10 // with the envelope and the link, it fits a journal
	// lastInstant is the end of the year 9999, after which a time has no RFC 3339 form.
	lastInstant Instant = 253402300799999
)

var ruleName = regexp.MustCompile(`^[\w.-]{0,80}$`)

// Travels reports whether events of this type are sent to a team, if their memory's category is.
func (t Type) Travels() bool {
	return t.IsRevision() || t == MemoryErased || t == MemoryReconciled || t == MemoryCued || t.IsMark()
}

// Vet is Open for an entry that another device wrote. It accepts only what this release could have
// written and sent itself, apart from fields that it does not know. Its errors quote nothing.
func (en Entry) Vet() (Event, error) {
	if len(en.Envelope) > maxEnvelope || len(en.Body) > maxBody {
		return Event{}, fmt.Errorf("it is larger than the limit of %d KiB", maxBody>>10)
	}
	e, err := en.Open()
	switch {
	case errors.Is(err, ErrNewerFormat):
		return e, errors.New("a newer daybook wrote it; upgrade to take it in")
	case err != nil:
		return e, errors.New("it is not a well-formed event")
	case !e.Type.Travels():
		return e, errors.New("events of its type are not shared")
	case e.Erased || e.Key.IsZero() || e.Device.IsZero() || e.Lamport == 0 || e.Time < 0 || e.Time > lastInstant:
		return e, errors.New("it is incomplete")
	}
	return e, cmp.Or(e.vetBody(len(en.Body)), e.vetNames())
}

// vetNames checks the strings that are not free text, because nothing later scans or escapes them.
func (e *Event) vetNames() error {
	kinds := []ActorKind{ActorUser, ActorAgent, ActorHook, ActorConsumer, ActorFile, ActorImport}
	if !slices.Contains(kinds, e.Actor.Kind) || !slices.Contains(kinds, e.Author().Kind) {
		return errors.New("its actor is of no known kind")
	}
	notName := func(s string) bool { return !ruleName.MatchString(s) }
	if notName(string(e.Body.Rule)) || slices.ContainsFunc(e.Body.Redacted, notName) {
		return errors.New("the name of a rule is not valid")
	}
	return nil
}

// vetBody rejects a field that the event's type should not have. It clears the allowed ones in a copy, and
// expects nothing to be left.
func (e *Event) vetBody(size int) (err error) {
	rest := e.Body
	rest.Salt, rest.Category = nil, ""
	if e.Type == MemoryErased { // it may hold no text, because it can never be erased
		if rest.Erasure == nil {
			return errors.New("it is incomplete")
		}
		rest.Erasure = nil
	} else {
		rest.Origin, rest.Reason, rest.Rule, rest.CauseSeq, rest.Redacted = Origin{}, "", "", 0, nil
	}
	if e.Type.IsRevision() {
		err = rest.Record.vet(size, rest.File)
		rest.Record, rest.File, rest.Notes, rest.Similar = nil, nil, Notes{}, nil
	}
	if e.Type == MemoryCued {
		if rest.Wording.IsZero() || len(rest.Notes.Cues) == 0 {
			return errors.New("it is incomplete")
		}
		err = cuelist.Check(rest.Notes.Cues)
		rest.Wording, rest.Notes.Cues = Key{}, nil
	}
	if e.Type.IsMark() {
		if rest.Wording.IsZero() {
			return errors.New("it is incomplete")
		}
		rest.Wording, rest.Other = Key{}, Key{}
	}
	if !reflect.ValueOf(rest).IsZero() {
		return errors.New("it has fields that its type does not")
	}
	return err
}

// vet checks a decoded record as ParseView checks a file. size is that of the body that holds it.
func (r *Record) vet(size int, file []byte) error {
	const fewBytes = MaxRecordBytes / 8 // too few to pass the limit as JSON, whatever has to be escaped
	for _, f := range slices.Concat(r.fields(false), r.Content.fields()) {
		if !f.valid() {
			return &FieldError{f.name, "should be " + f.want()}
		}
	}
	switch {
	case r.TimesUpdated < 0 || r.TimesUpdated > math.MaxInt32:
		return &FieldError{"times_updated", "should be a whole number"}
	case size > fewBytes && len(r.JSON()) > maxStoredBytes: // an adopted file grows when it is indented
		return ErrTooLarge
	case file != nil && !sameRecord(file, r.JSON()):
		return errors.New("its file says something other than its record")
	}
	return cmp.Or(checkTitle(r.Title), checkTags(r.Tags))
}

func (text) valid() bool      { return true }
func (maybeText) valid() bool { return true }
func (flag) valid() bool      { return true }
func (custom) valid() bool    { return true }
func (v texts) valid() bool   { return !v.nonEmpty || len(*v.p) > 0 }
func (v choice) valid() bool  { return slices.Contains(v.options, *v.p) }

// Nested objects hold only text.
func (object[T]) valid() bool  { return true }
func (objects[T]) valid() bool { return true }
