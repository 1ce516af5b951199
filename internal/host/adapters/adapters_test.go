package adapters

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/host"
	"daybook/internal/host/dialects"
	"daybook/internal/model"
)

func TestTheListsAgree(t *testing.T) {
	require.Len(t, dialects.All(), len(All()))
	assert.Empty(t, All()[0].Profile().ID, "what names no host is the first one's")
	for _, a := range All() {
		p := a.Profile()
		assert.Equal(t, p, dialects.Profile(p.ID))
		assert.True(t, slices.ContainsFunc(dialects.Marks(), func(m host.Marks) bool { return m.Host == p.ID && m.Name == p.Program }), p.Name)
	}
}

func TestNoHostStandsInForAnUnknownOne(t *testing.T) {
	later := All().For("of-a-later-release")
	assert.False(t, later.CanAsk(nil))
	_, err := later.Ask(t.Context(), nil, model.Question{})
	assert.ErrorContains(t, err, "upgrade")
}
