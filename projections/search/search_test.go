package search_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"daybook/projections/search"
)

func TestSearchHasNoGate(t *testing.T) {
	x := indexOf(
		search.Document{ID: "body", Title: "Deploys", Body: []string{"Go ahead once the canary is green 🚚"}},
		search.Document{ID: "title", Title: "Canary releases"},
		search.Document{ID: "tag", Tags: []string{"load-test"}},
		search.Document{ID: "file", Files: []string{"web/**/useOrders.ts"}},
		search.Document{ID: "han", Body: []string{"先加锁再写入"}},
	)
	for query, want := range map[string][]string{
		"canaries": {"title", "body"},
		"go":       {"body"},
		"once":     {"body"},
		"🚚":        {"body"},
		"load":     {"tag"},
		"orders":   {"file"},
		"锁":        {"han"},
		"zebra":    nil,
		"":         nil,
	} {
		assert.Equal(t, want, ids(x.Search(query, 10, nil)), query)
	}
	assert.Empty(t, x.Recall("canary releases", 3, nil), "no document is active")
}

func TestSearchPrefersWordsThatStandTogether(t *testing.T) {
	x := indexOf(
		sentence("apart", "pool cleaning rota blocks printer connection"),
		sentence("together", "cleaning rota blocks printer connection pool"),
	)
	assert.Equal(t, []string{"together", "apart"}, ids(x.Search("connection pool", 2, nil)))
}

func TestSearchLimitAndKeep(t *testing.T) {
	x := search.New()
	for i := range 200 {
		x.Put(sentence(fmt.Sprintf("%03d", i), "shard"+strings.Repeat(" padding", i)))
	}
	all := x.Search("shard", math.MaxInt, nil)
	require.Len(t, all, 200)
	assert.Equal(t, all[:5], x.Search("shard", 5, nil))
	assert.Equal(t, all[199:], x.Search("shard", 5, func(id string) bool { return id == "199" }))
	assert.Empty(t, x.Search("shard", 0, nil))
	assert.Empty(t, x.Search("shard", -1, nil))
}

func TestSimilar(t *testing.T) {
	set := loadLabelled(t)
	x := storeOf(set.Memories)
	for _, m := range set.Memories {
		assert.Empty(t, x.Similar(m.Document, 3, nil), "%s is like no other", m.ID)
		m.ID = "copy"
		if hits := x.Similar(m.Document, 3, nil); assert.Len(t, hits, 1) {
			assert.InDelta(t, 1, hits[0].Score, 0)
		}
	}

	retired := sentence("retired", "limit is 300")
	retired.Active = false
	x.Put(retired)
	x.Put(sentence("limit", "limit is 100"))
	x.Put(search.Document{ID: "tagged", Title: "Sharding", Tags: []string{"database"}, Active: true})
	for want, d := range map[string]search.Document{
		"limit":     sentence("new", "limit is 200"),
		"orders-db": sentence("new", "The orders database is PostgreSQL, for its transactions"),
		"gdpr":      {Title: "Personal data must stay in the EU", Body: []string{"Legal asked for it."}},
		"":          {Title: "Vacuuming", Tags: []string{"database"}},
	} {
		assert.Equal(t, want, strings.Join(ids(x.Similar(d, 3, nil)), " "))
	}
	assert.Empty(t, x.Similar(sentence("new", "limit is 200"), 3, func(id string) bool { return id != "limit" }))
}

func TestExplainAgreesWithRecall(t *testing.T) {
	set := loadLabelled(t)
	set.Memories[0].Weight = 0.5
	x := storeOf(set.Memories)
	prompts := set.Chatter
	for _, m := range set.Memories {
		prompts = append(prompts, m.Prompts...)
	}
	for _, prompt := range prompts {
		hits := x.Search(prompt, 3, nil)
		ex := x.Explain(prompt, append(ids(hits), "unknown"))
		assert.Equal(t, x.Recall(prompt, 3, nil) != nil, ex.Gate.Open, prompt)
		require.Len(t, ex.Documents, len(hits))
		for i, b := range ex.Documents {
			assert.Equal(t, search.Hit{ID: b.ID, Score: b.Score}, hits[i])
			var sum float64
			for _, c := range b.Contributions {
				sum += c.Score
			}
			assert.InDelta(t, b.Score, sum, 1e-9)
		}
	}
}

func TestExplainGivesTheReason(t *testing.T) {
	x := indexOf(sentence("m", "Use PostgreSQL for orders"))
	for prompt, want := range map[string]string{
		"why postgresql?":    "matches enough",
		"what is this?":      "no word that names a subject",
		"zebra crossings":    "no active memory has any",
		"use a zebra itself": "too little",
	} {
		assert.Contains(t, x.Explain(prompt, nil).Gate.Reason, want, prompt)
	}
	data, err := json.Marshal(search.New().Explain("", nil))
	require.NoError(t, err)
	assert.JSONEq(t, `{"terms": [], "documents": [], "gate":
		{"value": 0, "threshold": 1, "open": false, "reason": "the prompt has no word that names a subject"}}`, string(data))
}

func TestSnippet(t *testing.T) {
	d := search.Document{Title: "Label worker", Body: []string{
		"The worker prints\nshipping labels.",
		"The pool was fine for a year. Then traffic doubled and the connection pool ran dry every night until we raised it.",
		"毎晩バックアップを取得してから、注文の決済をまとめて処理し、結果を担当者に通知する。",
	}}
	assert.Equal(t, "…the connection pool ran dry every night…", search.Snippet(d, "connection pools", 42))
	assert.Equal(t, "The worker prints shipping labels.", search.Snippet(d, "zebra", 42))
	assert.Equal(t, "…文の決済をまとめて処理し、結…", search.Snippet(d, "決済", 16))
	assert.Equal(t, "Label worker", search.Snippet(search.Document{Title: d.Title}, "pool", 42))
}

func TestSnippetFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, size := documents.Draw(t, "document"), rapid.IntRange(-1, 40).Draw(t, "size")
		snippet := search.Snippet(d, texts.Draw(t, "query"), size)
		assert.LessOrEqual(t, utf8.RuneCountInString(snippet), max(size, 0))
		assert.NotContains(t, snippet, "\n")
	})
}

func TestReadsRunTogether(t *testing.T) {
	set := loadLabelled(t)
	x := storeOf(set.Memories)
	var wg sync.WaitGroup
	for _, m := range set.Memories {
		want := observe(x, m.Prompts[0], m.Document)
		wg.Go(func() { assert.Equal(t, want, observe(x, m.Prompts[0], m.Document)) })
	}
	wg.Wait()
}
