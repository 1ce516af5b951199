package team_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLongHistoriesThatForkAgreeAndCanBeErased(t *testing.T) {
	t.Parallel()
	h := startHub(t, 1, "")
	ann, bob := h.member("Ann"), h.member("Bob")
	id := ann.save("decision", "Use PostgreSQL")
	reword := func(d *device, word string, times int) {
		for i := range times {
			d.input(fmt.Sprintf(`{"content": {"context": "%s%d"}}`, strings.Repeat(word+" ", 50), i), "update", id)
		}
	}
	reword(ann, "zanzibar", 3)
	converge(ann, bob)
	bob.setOffline(true)
	reword(ann, "apple", 3)
	reword(bob, "banana", 2)
	converge(ann, bob)
	reword(bob, "cherry", 1)
	converge(bob, ann, h.member("Cy"))
	assert.Contains(t, h.text(), "zanzibar", "the team is sent whole events, which the first release reads")

	bob.do("erase", id, "--yes")
	converge(bob, ann)
	assert.Empty(t, ann.records())
	assert.NotContains(t, h.text(), "zanzibar")
}
