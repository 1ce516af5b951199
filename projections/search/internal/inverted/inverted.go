// Package inverted holds documents as sequences of terms, and for each term the documents that
// have it.
//
// It keeps nothing of a document that is gone, and reuses its numbers. Those numbers depend on
// the order of writes, so no result may depend on them.
package inverted

import (
	"slices"
	"strings"

	"daybook/projections/search/internal/terms"
)

// A TermID numbers a stem or a family of stems. Zero stands for one that no document has.
type TermID uint32

// A Field is a part of a document.
type Field int

// The fields, in the order in which a document holds them.
const (
	Title Field = iota
	Cues
	Labels // tags and files
	Body
	fields
)

// emphasis is how many mentions one mention in a field outside the body is worth.
var emphasis = [Body]uint8{Title: 4, Cues: 3, Labels: 2}

// A Doc is an indexed document.
type Doc struct {
	ID     string
	Weight float64
	Active bool
	Terms  []TermID       // in reading order
	ends   [fields]uint32 // where in Terms each field ends
}

// Field returns the terms of one field.
func (d *Doc) Field(f Field) []TermID {
	if f == 0 {
		return d.Terms[:d.ends[f]]
	}
	return d.Terms[d.ends[f-1]:d.ends[f]]
}

type entry struct {
	key      string
	family   TermID
	postings Postings // empty only in a free entry
}

// An Index is a set of documents. Its zero value is empty and ready to use.
type Index struct {
	docs      []Doc
	weights   []float64 // of docs, apart from them so that a scan stays in cache
	slots     map[string]uint32
	freeSlots []uint32
	entries   []entry // TermID 1 is entries[0]
	ids       map[string]TermID
	freeIDs   []TermID
	bodyTerms int // in all documents; an integer, so that the order of writes cannot round it
}

// Len returns the number of documents.
func (x *Index) Len() int { return len(x.slots) }

// Slots returns a number above every slot in use.
func (x *Index) Slots() int { return len(x.docs) }

// Weights returns the weight of the document in each slot. It is valid until the next write.
func (x *Index) Weights() []float64 { return x.weights }

// MeanBody returns the mean length of a body in terms, and at least 1.
func (x *Index) MeanBody() float64 { return max(1, float64(x.bodyTerms)/float64(max(1, x.Len()))) }

// Doc returns the document in a slot. It is valid until the next write.
func (x *Index) Doc(slot uint32) *Doc { return &x.docs[slot] }

// Slot finds a document by its ID.
func (x *Index) Slot(id string) (slot uint32, ok bool) {
	slot, ok = x.slots[id]
	return slot, ok
}

// Lookup finds a stem or a family. It returns zeros if no document has it.
func (x *Index) Lookup(key string) (TermID, Postings) {
	id := x.ids[key]
	if id == 0 {
		return 0, nil
	}
	return id, x.entry(id).postings
}

// Stem returns the stem that id numbers.
func (x *Index) Stem(id TermID) string { return x.entry(id).key }

func (x *Index) entry(id TermID) *entry { return &x.entries[id-1] }

// Text is what a document says in each of its fields.
type Text [fields][]string

// Put indexes text as the terms of d, in place of any document with the same ID.
func (x *Index) Put(d Doc, text Text) {
	x.Delete(d.ID)
	ids := make([]TermID, 0, 512)
	for f, values := range text {
		for _, value := range values {
			for t := range terms.All(value) {
				ids = append(ids, x.intern(t.Stem))
			}
		}
		d.ends[f] = uint32(len(ids))
	}
	d.Terms = slices.Clone(ids)

	blank := d.Posting(x.place(d))
	for f := range fields {
		for _, id := range d.Field(f) {
			for ; id != 0; id = x.entry(id).family {
				x.entry(id).postings.ensure(blank).Mention(f)
			}
		}
	}
}

func (x *Index) intern(stem string) TermID {
	if id, ok := x.ids[stem]; ok {
		return id
	}
	return x.addStem(strings.Clone(stem))
}

func (x *Index) addStem(stem string) TermID {
	e := entry{key: stem}
	if family := terms.Family(stem); family != "" {
		e.family = x.ids[family]
		if e.family == 0 {
			e.family = x.addEntry(entry{key: family})
		}
	}
	return x.addEntry(e)
}

func (x *Index) addEntry(e entry) TermID {
	id, ok := pop(&x.freeIDs)
	if !ok {
		x.entries = append(x.entries, entry{})
		id = TermID(len(x.entries))
	}
	if x.ids == nil {
		x.ids = map[string]TermID{}
	}
	*x.entry(id), x.ids[e.key] = e, id
	return id
}

// place gives d a slot.
func (x *Index) place(d Doc) uint32 {
	slot, ok := pop(&x.freeSlots)
	if !ok {
		slot = uint32(len(x.docs))
		x.docs, x.weights = append(x.docs, Doc{}), append(x.weights, 0)
	}
	if x.slots == nil {
		x.slots = map[string]uint32{}
	}
	x.docs[slot], x.weights[slot], x.slots[d.ID] = d, d.Weight, slot
	x.bodyTerms += len(d.Field(Body))
	return slot
}

// Delete removes a document, if it is there.
func (x *Index) Delete(id string) {
	slot, ok := x.slots[id]
	if !ok {
		return
	}
	d := &x.docs[slot]
	for _, term := range d.Terms {
		for term != 0 {
			term = x.release(term, slot)
		}
	}
	x.bodyTerms -= len(d.Field(Body))
	*d = Doc{}
	delete(x.slots, id)
	x.freeSlots = append(x.freeSlots, slot)
}

// release takes a slot off a term's postings, and returns the family that is to follow, if any.
func (x *Index) release(id TermID, slot uint32) (family TermID) {
	e := x.entry(id)
	if !e.postings.remove(slot) {
		return 0
	}
	family = e.family
	if len(e.postings) == 0 {
		delete(x.ids, e.key)
		*e = entry{}
		x.freeIDs = append(x.freeIDs, id)
	}
	return family
}

func pop[T any](stack *[]T) (top T, ok bool) {
	n := len(*stack)
	if n > 0 {
		top, *stack = (*stack)[n-1], (*stack)[:n-1]
	}
	return top, n > 0
}
