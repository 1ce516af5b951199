package inverted

// load adds docs to an index that has their terms and nothing else. It does what Put does, but
// counts first and then fills one block of postings, which avoids a cache miss for every term.
func (x *Index) load(docs []Doc) {
	type tally struct {
		family TermID
		last   uint32 // one more than the slot that last had the term
		next   uint32 // in the first pass a count of postings, then where the next one goes
	}
	tallies := make([]tally, len(x.entries)+1)
	for i, e := range x.entries {
		tallies[i+1].family = e.family
	}
	x.docs, x.slots = make([]Doc, 0, len(docs)), make(map[string]uint32, len(docs))
	var total uint32
	for _, d := range docs {
		slot := x.place(d)
		for _, id := range d.Terms {
			for ; id != 0 && tallies[id].last != slot+1; id = tallies[id].family {
				tallies[id].last = slot + 1
				tallies[id].next++
				total++
			}
		}
	}

	block := make(Postings, total)
	var start uint32
	for i := range x.entries {
		t := &tallies[i+1]
		end := start + t.next
		x.entries[i].postings = block[start:end:end]
		t.last, t.next, start = 0, start, end
	}
	for slot := range uint32(len(docs)) {
		d := &docs[slot]
		blank := d.Posting(slot)
		for f := range fields {
			for _, id := range d.Field(f) {
				for ; id != 0; id = tallies[id].family {
					t := &tallies[id]
					if t.last != slot+1 {
						block[t.next] = blank
						t.last, t.next = slot+1, t.next+1
					}
					block[t.next-1].Mention(f)
				}
			}
		}
	}
}
