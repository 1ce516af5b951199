package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"daybook/events"
)

// A corpus makes text whose words are as unevenly common as those of real notes. It is seeded, so
// every run times the same stores.
type corpus struct {
	*rand.Rand
	zipf  *rand.Zipf
	words []string
}

func newCorpus() *corpus {
	const vocabulary = 30_000
	c := &corpus{Rand: rand.New(rand.NewPCG(1, 2))}
	c.words = strings.Fields(`the to a of and in is for we that it on with not when use test error file api
		build data request service key cache config deploy database timeout queue client token worker index`)
	for len(c.words) < vocabulary {
		var word []byte
		for range 2 + c.IntN(3) {
			word = append(word, "bcdfgklmnprstvz"[c.IntN(15)], "aeiou"[c.IntN(5)])
		}
		c.words = append(c.words, string(word))
	}
	c.zipf = rand.NewZipf(c.Rand, 1.1, 3, vocabulary-1)
	return c
}

func (c *corpus) text(words int) string {
	text := make([]string, words)
	for i := range text {
		text[i] = c.words[c.zipf.Uint64()]
	}
	return strings.Join(text, " ")
}

func (c *corpus) rare() string { return c.words[c.IntN(len(c.words))] }

// record returns a memory of about 1 KB. Summaries are left out, since their window would retire them.
func (c *corpus) record() *events.Record {
	r := &events.Record{
		SchemaVersion: "1.0", Status: events.StatusActive,
		Title:        fmt.Sprint(c.rare(), " ", c.text(3), " ", c.rare(), " ", c.rare()),
		Tags:         []string{c.rare(), c.rare(), c.text(1)},
		RelatedFiles: []string{"internal/" + c.text(1) + "/" + c.rare() + ".go"},
	}
	switch c.IntN(3) {
	case 0:
		r.Category, r.Content = events.CategoryRunbook, &events.Runbook{
			Trigger: c.text(15), Steps: []string{c.text(20), c.text(20), c.text(20)}, Verification: c.text(10),
		}
	case 1:
		r.Category, r.Content = events.CategoryConstraint, &events.Constraint{
			Kind: "technical", Severity: "medium", Active: true, Rule: c.text(35), Impact: []string{c.text(25), c.text(25)},
		}
	default:
		r.Category, r.Content = events.CategoryDecision, c.decision()
	}
	return r
}

func (c *corpus) decision() *events.Decision {
	return &events.Decision{Status: "accepted", Context: c.text(30), Decision: c.text(25), Rationale: []string{c.text(15), c.text(15)}}
}
