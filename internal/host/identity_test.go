package host

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheInnerAgentActs(t *testing.T) {
	known := []Marks{
		{Name: "a", Flags: []string{"A"}, Sessions: []string{"A_SESSION"}},
		{Name: "b", Host: "b", Flags: []string{"B"}},
	}
	t.Setenv("A", "")
	t.Setenv("B", "")
	t.Setenv("A_SESSION", "2")
	assert.Zero(t, Identify(known), "a session's id alone marks no agent")

	t.Setenv("A", "1")
	t.Setenv("B", "1")
	shell := []string{"A=1", "A_SESSION=2", "B=1"}
	a, b := Identity{Name: "a", Session: "2"}, Identity{Name: "b", Host: "b"}
	for name, c := range map[string]struct {
		ancestors [][]string
		want      Identity
	}{
		"a in b":      {[][]string{shell, {"B=1"}, {"HOME=/"}}, a},
		"b in a":      {[][]string{shell, {"A=1", "A_SESSION=2"}, {"HOME=/"}}, b},
		"a in b in a": {[][]string{shell, {"A=1", "A_SESSION=1", "B=1"}, {"A=1", "A_SESSION=1"}}, a},
		"unseen":      {nil, b},
	} {
		assert.Equal(t, c.want, identify(known, slices.Values(c.ancestors)), name)
	}
}
