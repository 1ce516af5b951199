package compact

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"daybook/events"
)

// minHistory is the size of a record's changes below which a whole entry is about as small, and quicker to read.
const minHistory = 768

// A place is where a change is stored: the entry, and the index among the changes that the entry itself holds.
type place struct{ seq, index uint64 }

// A History is the changes of one event's record, with the place of each.
type History struct {
	changes []events.Change
	places  []place // nil if the entry is whole
	seq     uint64
}

// Whole returns the history of an event that has a record and is stored whole.
func Whole(e *events.Event) History { return History{changes: e.Body.Record.Changes, seq: e.Seq} }

// Seq returns the sequence number of the event that has the history.
func (h History) Seq() uint64 { return h.seq }

func (h History) place(i int) place {
	if h.places == nil {
		return place{h.seq, uint64(i)}
	}
	return h.places[i]
}

// at returns the change that is stored at a place, if the history has it.
func (h History) at(p place) (events.Change, bool) {
	if h.places == nil && p.seq == h.seq && p.index < uint64(len(h.changes)) {
		return h.changes[p.index], true
	}
	if i := slices.Index(h.places, p); i >= 0 {
		return h.changes[i], true
	}
	return events.Change{}, false
}

func same(a, b events.Change) bool {
	return a.Date == b.Date && a.Summary == b.Summary && a.Field == b.Field &&
		bytes.Equal(a.OldValue, b.OldValue) && bytes.Equal(a.NewValue, b.NewValue)
}

func size(c events.Change) int {
	return len(c.Date) + len(c.Summary) + len(c.Field) + len(c.OldValue) + len(c.NewValue)
}

// Worthwhile reports whether an event has enough history to be stored in the compact form.
func Worthwhile(e *events.Event) bool {
	if e.Body.Record == nil || len(e.Body.Record.Changes) > maxChanges {
		return false
	}
	total := 0
	for _, c := range e.Body.Record.Changes {
		total += size(c)
	}
	return total >= minHistory
}

// Shrink returns the compact form of an entry, and the history that a later event may refer to. e is what the
// entry opens to, with its Seq, and must be Worthwhile. base is the history of any earlier event.
//
// It returns the entry as it is if its bytes could not be given back exactly, as when another program encoded it.
func Shrink(entry events.Entry, e *events.Event, base History) (events.Entry, History) {
	history := History{changes: e.Body.Record.Changes, seq: e.Seq}
	var r remainder
	own := []events.Change{}
	for _, c := range history.changes {
		p := place{e.Seq, uint64(len(own))}
		if i := slices.IndexFunc(base.changes, func(b events.Change) bool { return same(b, c) }); i >= 0 {
			p = base.place(i)
		} else {
			own = append(own, c)
		}
		history.places, r.Places = append(history.places, p), append(r.Places, e.Seq-p.seq, p.index)
	}
	if !r.cut(entry.Body, e, own) {
		return entry, Whole(e)
	}
	small := events.Entry{Body: compress(encode(&r)), Via: entry.Via}
	small.Envelope = encode(&cover{format, entry.Envelope, sha256.Sum256(small.Body)})

	// Reading it back is the proof that nothing is lost.
	p, err := Open(small, e.Seq)
	if err != nil || !slices.EqualFunc(p.Body.Record.Changes, own, same) || p.Body.File != nil {
		return entry, Whole(e)
	}
	if body, _, err := p.restore(history.changes, true); err != nil || !bytes.Equal(body, entry.Body) {
		return entry, Whole(e)
	}
	return small.After(entry.Prev()), history
}

// cut takes the file and all changes but its own out of an event's body. It reports whether it found them.
func (r *remainder) cut(body []byte, e *events.Event, own []events.Change) bool {
	before, after, found := bytes.Cut(body, encode(e.Body.Record.Changes))
	if !found {
		return false
	}
	r.ChangesAt, r.Body = len(before), slices.Concat(before, encode(own), after)
	if len(e.Body.File) == 0 {
		return true
	}
	between, end, found := bytes.Cut(after, encode(e.Body.File))
	if !found {
		return false
	}
	r.FileAt = len(r.Body) - len(after) + len(between)
	r.Body = slices.Concat(r.Body[:r.FileAt], []byte{msgpcode.Nil}, end)
	r.File = compressWith(slices.Concat(body[:len(body)-len(after)], between, []byte{msgpcode.Nil}, end), e.Body.File)
	return true
}

// restore undoes cut, and returns the body and the file. Only with all of its changes does an event keep its file,
// which would spell another record without them.
func (p Partial) restore(changes []events.Change, withFile bool) (body, file []byte, err error) {
	r := p.remainder
	own := encode(append([]events.Change{}, p.Body.Record.Changes...))
	after, found := bytes.CutPrefix(r.Body[r.ChangesAt:], own)
	if !found {
		return nil, nil, errMisplaced
	}
	body = slices.Concat(r.Body[:r.ChangesAt], encode(changes), after)
	if len(r.File) == 0 || !withFile {
		return body, nil, nil
	}
	at := r.FileAt + len(body) - len(r.Body)
	file, err = decompressWith(body, r.File)
	if err != nil || at < 0 {
		return nil, nil, errMisplaced
	}
	return slices.Concat(body[:at], encode(file), body[at+1:]), file, nil
}
