package inverted

import (
	"math"
	"slices"
	"sort"
)

// A Posting says how often one document mentions a term. It holds all that scoring needs, so
// that a scan reads memory in order. The counts stop at their maximum.
type Posting struct {
	Slot   uint32
	Length uint16 // of the document's body, in terms
	Head   uint8  // mentions outside the body, each with the emphasis of its field
	Body   uint8
}

// Posting returns a posting for d, in slot, with no mentions yet.
func (d *Doc) Posting(slot uint32) Posting {
	return Posting{Slot: slot, Length: uint16(min(len(d.Field(Body)), math.MaxUint16))}
}

// Mention counts one mention in a field.
func (p *Posting) Mention(f Field) {
	if f == Body {
		p.Body += min(1, math.MaxUint8-p.Body)
	} else {
		p.Head += min(emphasis[f], math.MaxUint8-p.Head)
	}
}

// Postings lists the documents that have a term, by rising slot.
type Postings []Posting

// Find returns the posting of a slot, or one with no mentions.
func (ps Postings) Find(slot uint32) Posting {
	if i, ok := ps.search(slot); ok {
		return ps[i]
	}
	return Posting{}
}

func (ps Postings) search(slot uint32) (int, bool) {
	n := len(ps)
	switch { // a new document usually has the highest slot
	case n == 0 || ps[n-1].Slot < slot:
		return n, false
	case ps[n-1].Slot == slot:
		return n - 1, true
	}
	i := sort.Search(n, func(i int) bool { return ps[i].Slot >= slot })
	return i, ps[i].Slot == slot
}

// ensure returns the posting for the slot of blank, which it inserts if there is none.
func (ps *Postings) ensure(blank Posting) *Posting {
	i, ok := ps.search(blank.Slot)
	if !ok {
		*ps = append(*ps, blank)
		if i < len(*ps)-1 {
			copy((*ps)[i+1:], (*ps)[i:])
			(*ps)[i] = blank
		}
	}
	return &(*ps)[i]
}

func (ps *Postings) remove(slot uint32) bool {
	i, ok := ps.search(slot)
	if ok {
		*ps = slices.Delete(*ps, i, i+1)
		if len(*ps) < cap(*ps)/4 { // a term that was once common gives its memory back
			*ps = slices.Clone(*ps)
		}
	}
	return ok
}
