package events

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"daybook/internal/lib/pack"
)

// Format is the version of the events that this release writes. The next is 3, since a journal marks its compact
// entries with 2.
const Format = 1

var (
	// ErrDamaged marks stored bytes that are not the event that was written.
	ErrDamaged = errors.New("damaged event")
	// ErrNewerFormat marks an event that only a later release can read.
	ErrNewerFormat = errors.New("written by a newer daybook; upgrade to open this journal")
)

// An Entry is an event as a journal stores it. Hashes are taken over these bytes, never over a
// re-encoding, so fields that this release does not know stay covered.
type Entry struct {
	Link     []byte `json:"link"` // the previous link's hash, then the envelope's
	Envelope []byte `json:"envelope"`
	Body     []byte `json:"body,omitempty"` // absent once erased
	Via      string `json:"via,omitempty"`  // the member of a team who sent it; absent if it was written here
}

// Seal sets the event's format and digest, and links it after the entry whose hash is prev.
// The first entry of a journal follows the zero Hash.
func Seal(e *Event, prev Hash) (Entry, error) {
	body, err := pack.Marshal(&e.Body)
	if err != nil {
		return Entry{}, fmt.Errorf("encode %s: %w", e.Type, err)
	}
	e.Format, e.Digest = Format, sha256.Sum256(body)
	envelope, err := pack.Marshal(&e.Envelope)
	if err != nil {
		return Entry{}, fmt.Errorf("encode %s: %w", e.Type, err)
	}
	return Entry{Envelope: envelope, Body: body}.After(prev), nil
}

// After returns the same event, linked after the entry whose hash is prev.
func (en Entry) After(prev Hash) Entry {
	sum := sha256.Sum256(en.Envelope)
	en.Link = slices.Concat(prev[:], sum[:])
	return en
}

// Hash returns the hash of the link and Via, which stands for the whole journal up to this entry.
func (en Entry) Hash() Hash { return sha256.Sum256(append(slices.Clip(en.Link), en.Via...)) }

// Prev returns the hash of the entry that this one follows.
func (en Entry) Prev() Hash { return Hash(en.Link[:sha256.Size]) }

// Bytes returns the stored form.
func (en Entry) Bytes() []byte {
	data, _ := pack.Marshal(&en) // strings always encode
	return data
}

// ParseEntry reads what Bytes wrote, and checks that the link is the envelope's.
func ParseEntry(data []byte) (Entry, error) {
	var en Entry
	if err := pack.Unmarshal(data, &en); err != nil {
		return Entry{}, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if len(en.Link) != 2*sha256.Size || Hash(en.Link[sha256.Size:]) != sha256.Sum256(en.Envelope) {
		return Entry{}, fmt.Errorf("%w: the envelope does not match its link", ErrDamaged)
	}
	return en, nil
}

// Header decodes the envelope, and checks that the body, unless it is absent, is the one it names.
func (en Entry) Header() (Envelope, error) {
	var env Envelope
	err := pack.Unmarshal(en.Envelope, &env)
	if err != nil { // a later format may have changed any field but this one
		var only struct {
			Format int `json:"format"`
		}
		_ = pack.Unmarshal(en.Envelope, &only)
		env.Format = only.Format
	}
	switch {
	case env.Format > Format:
		return Envelope{}, fmt.Errorf("event format %d: %w", env.Format, ErrNewerFormat)
	case err != nil:
		return Envelope{}, fmt.Errorf("%w: envelope: %w", ErrDamaged, err)
	case env.Format < 1 || env.ID.IsZero() || env.Type == "":
		return Envelope{}, fmt.Errorf("%w: the envelope is incomplete", ErrDamaged)
	case len(en.Body) > 0 && sha256.Sum256(en.Body) != env.Digest:
		return Envelope{}, fmt.Errorf("%w: the body does not match its digest", ErrDamaged)
	}
	return env, nil
}

// Open decodes the whole event. Its Seq is left for the caller.
func (en Entry) Open() (Event, error) {
	env, err := en.Header()
	if err != nil {
		return Event{}, err
	}
	e := Event{Envelope: env, Erased: len(en.Body) == 0, Via: en.Via}
	if e.Erased {
		return e, nil
	}
	if err := pack.Unmarshal(en.Body, &e.Body); err != nil {
		return Event{}, fmt.Errorf("%w: body: %w", ErrDamaged, err)
	}
	if e.Pulled() { // it counts in another journal
		e.Body.CauseSeq = 0
	}
	// A record's id becomes a file name, so no reader may ever see a bad one.
	if r := e.Body.Record; e.Type.IsRevision() && (r == nil || !IsSlug(r.ID) || e.Key.IsZero()) {
		return Event{}, fmt.Errorf("%w: %s has no valid record", ErrDamaged, e.Type)
	}
	return e, nil
}
