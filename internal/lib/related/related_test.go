package related

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
)

func TestWhatAnEntryCovers(t *testing.T) {
	for _, c := range []struct {
		entry, file string
		covers      bool
	}{
		{"db/pool.go", "db/pool.go", true},
		{"db/pool.go", "other/db/pool.go", false},
		{" ./db//pool.go ", "db/pool.go", true},
		{`db\pool.go`, "db/pool.go", true},
		{"db/pool.go:42", "db/pool.go", true},
		{"db/pool.go#L4-L9", "db/pool.go", true},
		{"db", "db/sql/pool.go", true},
		{"db/", "db/pool.go", true},
		{"db", "dbx/pool.go", false},
		{"db/*.go", "db/pool.go", true},
		{"db/*.go", "db/sql/pool.go", false},
		{"db/*", "db/sql/pool.go", false},
		{"db/**/*.go", "db/sql/pool.go", true},
		{"*.sql", "db/migrations/1.sql", true},
		{"services/*/api", "services/mail/api/send.go", true},
		{"{cmd,db}/*.go", "db/pool.go", true},
		{"app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{"db/[.go", "db/pool.go", false},
		{"/srv/app/db", "/srv/app/db/pool.go", true},
		{".", "db/pool.go", false},
		{"", "db/pool.go", false},
		{strings.Repeat("{a,a}", 60) + "b", strings.Repeat("a", 61), false},
	} {
		var x Index[events.Key]
		x.Put(events.Key{1}, nil, []string{c.entry})
		assert.Equal(t, c.covers, len(maps.Collect(x.Covering(c.file))) == 1, "%q and %q", c.entry, c.file)
	}
}

func TestReplacedEntriesLeaveNothingBehind(t *testing.T) {
	var x Index[events.Key]
	a, b, entries := events.Key{1}, events.Key{2}, []string{"db/*.go", "./db/*.go"}
	x.Put(a, nil, entries)
	x.Put(b, nil, entries)
	x.Put(a, entries, []string{"db/pool.go"})
	assert.Equal(t, map[events.Key]int{a: 0, b: 1}, maps.Collect(x.Covering("db/pool.go")))

	x.Put(a, []string{"db/pool.go"}, nil)
	x.Put(b, entries, nil)
	assert.Empty(t, x.keys)
	assert.Empty(t, x.globs)
}

func BenchmarkCovering(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		var x Index[events.Key]
		for i := range n {
			x.Put(events.Key{byte(i), byte(i >> 8)}, nil, []string{fmt.Sprintf("pkg/p%d/*.go", i), fmt.Sprintf("docs/%d.md", i)})
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				for range x.Covering("pkg/p7/main.go") {
				}
			}
		})
	}
}
