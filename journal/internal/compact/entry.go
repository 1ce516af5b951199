// Package compact stores an event without the history that earlier events of its journal already hold.
//
// Every revision of a memory repeats the record's last 50 changes. A compact entry holds only the changes that are
// new, and for each of the others the place of the entry that has it. A place always names an entry that holds the
// change itself, so reading one event never follows a chain. All the rest of an event is in its own entry, so an
// entry that is lost or erased costs the later ones only some lines of history.
//
// The form is local to one journal. A Reader gives back the event's own bytes, which are what a team is sent.
package compact

import (
	"bytes"
	"crypto/sha256"
	"fmt"

	"daybook/events"
	"daybook/internal/lib/pack"
)

// format marks the envelope of a compact entry. A release that cannot read one takes it for a newer event, and
// asks for an upgrade.
const format = 2

// A cover stands in the place of a compact entry's envelope.
type cover struct {
	Format int         `json:"format"`
	Event  []byte      `json:"event"`  // the event's own envelope
	Digest events.Hash `json:"digest"` // of the entry's body, as it is stored
}

// A remainder is the body of a compact entry, before it is compressed.
type remainder struct {
	// Body is the event's body with only the new changes in its record, and with nil for its file.
	Body      []byte `json:"body"`
	ChangesAt int    `json:"changes_at"` // where in Body the list of changes begins
	// Places has two numbers for each change of the whole record: how many entries back it is, and its index
	// among the changes that are stored there.
	Places []uint64 `json:"places"`
	// File is compressed with the rest of the event's body as the dictionary, since it spells the same record.
	File   []byte `json:"file,omitempty"`
	FileAt int    `json:"file_at,omitempty"` // where in Body the nil is
}

// coverStart is how every cover begins: a map of three fields, of which the first is the format. Testing for it
// spares each entry a decoding.
var coverStart = []byte("\x83\xa6format\x02")

func isCompact(entry events.Entry) bool { return bytes.HasPrefix(entry.Envelope, coverStart) }

// Header is Entry.Header for an entry in either form.
func Header(entry events.Entry) (events.Envelope, error) {
	if !isCompact(entry) {
		return entry.Header()
	}
	header, _, err := uncover(entry)
	return header, err
}

// uncover returns the envelope of a compact entry's event, decoded and as bytes.
func uncover(entry events.Entry) (events.Envelope, []byte, error) {
	var c cover
	if err := pack.Unmarshal(entry.Envelope, &c); err != nil {
		return events.Envelope{}, nil, fmt.Errorf("%w: envelope: %w", events.ErrDamaged, err)
	}
	if len(entry.Body) > 0 && sha256.Sum256(entry.Body) != c.Digest {
		return events.Envelope{}, nil, fmt.Errorf("%w: the body does not match its digest", events.ErrDamaged)
	}
	header, err := events.Entry{Envelope: c.Event}.Header()
	return header, c.Event, err
}

// A Partial is what one entry says by itself. If the entry is compact, its record has only the new changes until a
// Reader completes it.
type Partial struct {
	events.Event
	envelope  []byte     // the event's own, if the entry is compact
	remainder *remainder // nil if the entry is whole or erased
}

// Open decodes the entry with the given sequence number. It needs no other entry, so many may run at once.
func Open(entry events.Entry, seq uint64) (p Partial, err error) {
	if isCompact(entry) {
		p, err = openCompact(entry, seq)
	} else {
		p.Event, err = entry.Open()
	}
	if err != nil {
		return Partial{}, err
	}
	p.Seq = seq
	return p, nil
}

func openCompact(entry events.Entry, seq uint64) (Partial, error) {
	header, envelope, err := uncover(entry)
	if err != nil || len(entry.Body) == 0 {
		return Partial{Event: events.Event{Envelope: header, Erased: true, Via: entry.Via}, envelope: envelope}, err
	}
	r := new(remainder)
	data, err := decompress(entry.Body)
	if err == nil {
		err = pack.Unmarshal(data, r)
	}
	if err != nil {
		return Partial{}, fmt.Errorf("%w: body: %w", events.ErrDamaged, err)
	}
	e, err := events.Entry{Envelope: envelopeFor(r.Body, envelope, header.Digest), Body: r.Body, Via: entry.Via}.Open()
	if err != nil {
		return Partial{}, err
	}
	if e.Body.Record == nil || !r.valid(seq) {
		return Partial{}, fmt.Errorf("%w: the body's history is not valid", events.ErrDamaged)
	}
	e.Digest = header.Digest
	return Partial{e, envelope, r}, nil
}

// valid checks the numbers of a remainder, which may come from a backup that someone else wrote.
func (r *remainder) valid(seq uint64) bool {
	for i := 0; i < len(r.Places); i += 2 {
		if r.Places[i] >= seq {
			return false
		}
	}
	within := func(at int) bool { return 0 <= at && at < len(r.Body) }
	return len(r.Places)%2 == 0 && len(r.Places) <= 2*maxChanges && within(r.ChangesAt) && within(r.FileAt)
}

// envelopeFor returns an envelope that names another body than the one with the given digest. It changes the bytes
// in place of encoding them again, so that fields which this release does not know stay.
func envelopeFor(body, envelope []byte, digest events.Hash) []byte {
	sum := sha256.Sum256(body)
	return bytes.ReplaceAll(envelope, digest[:], sum[:])
}

// encode is for values that were decoded or encoded before, and so cannot fail.
func encode[T any](v T) []byte {
	data, _ := pack.Marshal(v)
	return data
}
