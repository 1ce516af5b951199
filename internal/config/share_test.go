package config

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
)

func TestShareSettings(t *testing.T) {
	c := filesHolding(t, "", `{"share": {"categories": ["Tech-Debt", "decision", "decision"], "branch": "release/2.x"}}`).Load()
	assert.Equal(t, Share{[]events.Category{events.CategoryDecision, events.CategoryTechDebt}, "release/2.x"}, c.Share)
	assert.True(t, c.Share.On())
	assert.False(t, c.Share.Tracks(events.CategoryPreference))

	for _, bad := range []string{`"categories": ["notes"]`, `"branch": "--all"`, `"branch": "a..b"`, `"branch": "main^"`, `"branch": "a b"`} {
		c := filesHolding(t, "", `{"share": {`+bad+`}}`).Load()
		assert.Len(t, c.Warnings, 1, bad)
		assert.Equal(t, Default().Share, c.Share, bad)
	}
}

func TestUsersFileSharesNoProject(t *testing.T) {
	f := filesHolding(t, `{"share": {"categories": ["preference"]}}`, "")
	assert.False(t, f.Load().Share.On())
	assert.Len(t, f.Load().Remarks, 1)
	_, err := f.Set(ScopeUser, "share.branch", "develop")
	assert.EqualError(t, err, "share.branch: only a project's config can set this; leave out --user")
}
