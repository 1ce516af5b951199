package inverted

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"daybook/projections/search/internal/terms"
)

// A snapshot is a header, the stems, the documents and a CRC-32 of all that. Numbers are
// uvarints, and a string is its length and bytes. Documents are in order of ID and stems in
// order of first use, so equal sets of documents give equal bytes. Postings are not stored: they
// are rebuilt, so that they cannot disagree with the documents.
const (
	magic  = "daybook search\n"
	format = 1
)

var (
	errDamaged = errors.New("search snapshot is damaged; discard it and index the documents again")
	errVersion = errors.New("search snapshot is from another version; discard it and index the documents again")
)

// Encode returns a snapshot of x.
func (x *Index) Encode() []byte {
	var stems, docs []byte
	var count uint64
	numbers := make([]uint64, len(x.entries)+1) // from 1
	for _, id := range slices.Sorted(maps.Keys(x.slots)) {
		d := x.Doc(x.slots[id])
		docs = appendString(docs, d.ID)
		docs = binary.AppendUvarint(docs, math.Float64bits(d.Weight))
		var active byte
		if d.Active {
			active = 1
		}
		docs = append(docs, active)
		for f := range fields {
			docs = binary.AppendUvarint(docs, uint64(len(d.Field(f))))
		}
		for _, term := range d.Terms {
			if numbers[term] == 0 {
				count++
				numbers[term] = count
				stems = appendString(stems, x.Stem(term))
			}
			docs = binary.AppendUvarint(docs, numbers[term]-1)
		}
	}
	data := append(make([]byte, 0, len(stems)+len(docs)+64), magic...)
	data = append(data, format, terms.Version)
	data = append(binary.AppendUvarint(data, count), stems...)
	data = append(binary.AppendUvarint(data, uint64(x.Len())), docs...)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func appendString(data []byte, s string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(s))), s...)
}

// Decode returns the index in a snapshot. It keeps no reference to data.
func Decode(data []byte) (Index, error) {
	end := len(data) - crc32.Size
	if end < len(magic) || !bytes.HasPrefix(data, []byte(magic)) || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return Index{}, errDamaged
	}
	body, ok := bytes.CutPrefix(data[len(magic):end], []byte{format, terms.Version})
	if !ok {
		return Index{}, errVersion
	}
	r := reader{rest: body}
	ids := make([]TermID, r.count())
	room := len(ids) + len(ids)/2 // for their families too
	x := Index{ids: make(map[string]TermID, room), entries: make([]entry, 0, room)}
	for i := 0; i < len(ids) && !r.failed; i++ {
		ids[i] = x.addStem(r.string())
		r.require(len(x.ids) == len(x.entries)) // or the stem was there already
	}
	var docs []Doc
	for n := r.count(); n > 0 && !r.failed; n-- {
		d := r.doc(ids)
		r.require(len(docs) == 0 || docs[len(docs)-1].ID < d.ID)
		docs = append(docs, d)
	}
	if r.failed || len(r.rest) > 0 {
		return Index{}, errDamaged
	}
	x.load(docs)
	return x, nil
}

// A reader yields zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) require(ok bool) bool {
	if !ok {
		r.rest, r.failed = nil, true
	}
	return ok
}

func (r *reader) number() uint64 {
	v, n := binary.Uvarint(r.rest)
	if r.require(n > 0) {
		r.rest = r.rest[n:]
	}
	return v
}

// count reads a number of things that each take at least a byte, which bounds what is allocated.
func (r *reader) count() int {
	if n := r.number(); r.require(n <= uint64(len(r.rest))) {
		return int(n)
	}
	return 0
}

func (r *reader) string() string {
	n := r.count()
	s := string(r.rest[:n])
	r.rest = r.rest[n:]
	return s
}

func (r *reader) doc(ids []TermID) Doc {
	d := Doc{ID: r.string(), Weight: math.Float64frombits(r.number()), Active: r.number() != 0}
	total := 0
	for f := range fields {
		total += r.count()
		d.ends[f] = uint32(total)
	}
	if !r.require(total <= len(r.rest)) {
		return Doc{}
	}
	d.Terms = make([]TermID, total)
	rest := r.rest // a local keeps this loop, which reads most of a snapshot, in registers
	for i := range d.Terms {
		n, size := binary.Uvarint(rest)
		if !r.require(size > 0 && n < uint64(len(ids))) {
			return Doc{}
		}
		d.Terms[i], rest = ids[n], rest[size:]
	}
	r.rest = rest
	return d
}
