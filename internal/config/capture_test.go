package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheUserSwitchesOnWhatSpendsMore(t *testing.T) {
	const both = `{"capture": {"unattended": true}, "triage": {"parallel": {"verification_enabled": true}}}`
	c := filesHolding(t, "", both).Load()
	assert.False(t, c.Capture.Unattended)
	assert.False(t, c.Capture.Verify)
	assert.Len(t, c.Remarks, 2)

	c = filesHolding(t, both, `{"capture": {"unattended": false}}`).Load()
	assert.False(t, c.Capture.Unattended)
	assert.True(t, c.Capture.Verify)
}
