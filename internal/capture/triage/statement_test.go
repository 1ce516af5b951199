package triage

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStatementsAreWholeSentences(t *testing.T) {
	var facts []string
	for _, s := range Statements("Remember that we cap the rate, e.g. on staging. Remember that time when it broke, lol\r\n" +
		"- We decided to use Postgres 16.2 because we need JSONB.\r\n  * From now on, use tabs\r\n2. Remember that CI is slow.") {
		facts = append(facts, s.Fact)
	}
	assert.Equal(t, []string{
		"we cap the rate, e.g. on staging.", "We decided to use Postgres 16.2 because we need JSONB.", "From now on, use tabs", "CI is slow.",
	}, facts)
}
