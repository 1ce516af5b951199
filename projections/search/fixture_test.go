package search_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/projections/search"
)

// labelled is testdata/coding.json: model-labelled memories, each with prompts that it answers.
type labelled struct {
	Memories           []memory
	Unrelated, Chatter []string
}

type memory struct {
	search.Document
	Prompts []string
}

func loadLabelled(t testing.TB) labelled {
	t.Helper()
	data, err := os.ReadFile("testdata/coding.json")
	require.NoError(t, err)
	var set labelled
	require.NoError(t, json.Unmarshal(data, &set))
	for i := range set.Memories {
		set.Memories[i].Active = true
	}
	return set
}

func storeOf(memories []memory) *search.Index {
	x := search.New()
	for _, m := range memories {
		x.Put(m.Document)
	}
	return x
}

// sentence is a memory saved from one sentence, which is then its title and its body.
func sentence(id, text string) search.Document {
	return search.Document{ID: id, Title: text, Body: []string{text}, Active: true}
}

func indexOf(docs ...search.Document) *search.Index {
	x := search.New()
	for _, d := range docs {
		x.Put(d)
	}
	return x
}

func ids(hits []search.Hit) []string {
	var out []string
	for _, h := range hits {
		out = append(out, h.ID)
	}
	return out
}

// pastedLog returns 50 KB of a server's log, with line in the middle.
func pastedLog(line string) string {
	routine := []string{
		"INFO http request completed method=GET path=/api/v2/items/%d status=200 duration=12ms",
		"DEBUG scheduler tick %d: no jobs due",
		"INFO worker %d heartbeat ok, queue depth 0",
		"WARN slow response from upstream inventory-%d, will retry",
		"DEBUG cache hit key=profile:%d",
	}
	var b strings.Builder
	for i := 0; b.Len() < 50_000; i++ {
		if i == 300 {
			fmt.Fprintf(&b, "2024-03-05T10:05:00Z %s\n", line)
		}
		fmt.Fprintf(&b, "2024-03-05T10:%02d:%02dZ "+routine[i%len(routine)]+"\n", i/60, i%60, i*7919%100_000)
	}
	return b.String()
}

// prose makes up text with the statistics of English: two words in five are grammar, and the
// rest come from 50,000 by Zipf's law.
type prose struct {
	rand *rand.Rand
	zipf *rand.Zipf
}

func newProse() prose {
	r := rand.New(rand.NewPCG(1, 0))
	return prose{r, rand.NewZipf(r, 1.1, 8, 50_000)}
}

func (p prose) words(n int) string {
	grammar := [...]string{"the", "the", "a", "of", "to", "and", "in", "is", "we", "for", "it", "that", "with", "when", "not"}
	var b strings.Builder
	for range n {
		if p.rand.IntN(5) < 2 {
			b.WriteString(grammar[p.rand.IntN(len(grammar))])
		} else {
			for rank := (p.zipf.Uint64()*7919)%500_000 + 12_000; rank > 0; rank /= 80 {
				b.WriteByte("bcdfghklmnprstvz"[rank%16])
				b.WriteByte("aeiou"[rank%80/16])
			}
		}
		b.WriteByte(' ')
	}
	return b.String()
}

// document returns about 1 KB of prose.
func (p prose) document(id int) search.Document {
	return search.Document{
		ID:     fmt.Sprint("filler-", id),
		Title:  p.words(8),
		Tags:   strings.Fields(p.words(4)),
		Body:   []string{p.words(60), p.words(60), p.words(40)},
		Active: true,
	}
}

func (p prose) fill(x *search.Index, n int) *search.Index {
	for i := range n {
		x.Put(p.document(i))
	}
	return x
}
