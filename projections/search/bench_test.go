package search_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/projections/search"
)

func BenchmarkIndex(b *testing.B) {
	for _, size := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) { benchmarkIndex(b, size) })
	}
}

func benchmarkIndex(b *testing.B, size int) {
	p := newProse()
	before := heapInUse()
	x := p.fill(search.New(), size)
	megabytes := float64(heapInUse()-before) / 1e6

	const samples = 997 // prime, so that a replacement seldom repeats a document's text
	var prompts []string
	var docs []search.Document
	for i := range samples {
		prompts, docs = append(prompts, p.words(16)), append(docs, p.document(size+i))
	}
	log := pastedLog(p.words(16))
	snapshot, err := x.MarshalBinary()
	require.NoError(b, err)

	run := func(name string, op func(i int)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				op(i)
			}
			b.ReportMetric(megabytes, "index-MB")
		})
	}
	run("Recall", func(i int) { x.Recall(prompts[i%samples], 3, nil) })
	run("RecallLog", func(int) { x.Recall(log, 3, nil) })
	run("Similar", func(i int) { x.Similar(docs[i%samples], 3, nil) })
	run("Marshal", func(int) { _, _ = x.MarshalBinary() })
	run("Unmarshal", func(int) { require.NoError(b, search.New().UnmarshalBinary(snapshot)) })
	run("Replace", func(i int) {
		d := docs[i%samples]
		d.ID = fmt.Sprint("filler-", i*31%size)
		x.Put(d)
	})
}

func BenchmarkPut(b *testing.B) {
	p := newProse()
	docs := make([]search.Document, 10_000)
	for i := range docs {
		docs[i] = p.document(i)
	}
	var x *search.Index
	for i := 0; b.Loop(); i++ {
		if i%len(docs) == 0 {
			x = search.New()
		}
		x.Put(docs[i%len(docs)])
	}
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
