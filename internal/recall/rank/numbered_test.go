package rank

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
)

func TestNumbersInAText(t *testing.T) {
	for _, text := range []string{"What does ADR 8 say?", "adr-0008", "ADR0008", "see ADR #8.", "ADR8とは", "docs/adr/0008-cache.md", "0008"} {
		assert.Equal(t, []string{"8"}, numbersIn(text), text)
	}
	assert.Equal(t, []string{"10", "7"}, numbersIn("Compare ADRs 7 and 010"))
	for _, text := range []string{"8", "run migration 0008", "write an ADR for 8 workers", "cadr 8", "ADRs 1, 2, 3, 4, 5, 6"} {
		assert.Empty(t, numbersIn(text), text)
	}
}

func TestWhichRecordsHaveANumber(t *testing.T) {
	for id, want := range map[string]bool{"0008-cache": true, "8": true, "adr-008-cache": true, "shop-adr-0008": true, "0018-cache": false, "80-ports": false, "java-8": false} {
		assert.Equal(t, want, isNumbered(&events.Record{ID: id, Tags: []string{"adr"}}, []string{"8"}), id)
	}
	assert.True(t, isNumbered(&events.Record{ID: "cache", Tags: []string{"adr", "adr-8"}}, []string{"8"}))
	assert.False(t, isNumbered(&events.Record{ID: "8-workers"}, []string{"8"}))
}
