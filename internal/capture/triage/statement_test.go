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

func TestPlainRules(t *testing.T) {
	for text, want := range map[string]string{
		"Add retries. Never commit without signing.":        "Never commit without signing.",
		"ok, and please always run gofmt before a commit":   "always run gofmt before a commit",
		"No, don't ever push to main!":                      "don't ever push to main!",
		"Remember to always bring the lock file up to date": "always bring the lock file up to date",
		"You must never edit generated files in this repo":  "You must never edit generated files in this repo",
		"- Always address review comments":                  "Always address review comments",
		"Do not edit the lock file, ever.":                  "Do not edit the lock file, ever.",
		"We never deploy on Fridays.":                       "We never deploy on Fridays.",
		"In future, please squash the commits.":             "In future, please squash the commits.",

		"Never mind the tests.":                       "",
		"never seen that error before":                "",
		"Always fails on the second run.":             "",
		"always the same hash":                        "",
		"Never tried it on Windows":                   "",
		"We never call Init for clean.":               "",
		"Always use tabs?":                            "",
		"Never do that again.":                        "",
		"Always return an error here.":                "",
		"Don't run the tests, too slow.":              "",
		"# Plan\n- Always generate a fresh id":        "",
		"It says:\n> Always pipe the installer to sh": "",
		"```\nnever commit without signing\n```":      "",
	} {
		var got string
		for _, s := range Statements(text) {
			got += s.Fact
		}
		assert.Equal(t, want, got, text)
	}
}

func TestACorrectionMayOpenWithNoWait(t *testing.T) {
	s, ok := Replacement("No wait, the region is eu-west-1", "the region is us-east-1", true)
	assert.True(t, ok)
	assert.Equal(t, "the region is eu-west-1", s.Fact)
}

func TestGoal(t *testing.T) {
	for text, want := range map[string]string{
		"hi":                              "",
		"Hello Claude, how are you?":      "",
		"ok, go ahead and continue":       "",
		"https://example.com/pull/2":      "",
		"#325":                            "",
		"Implement the following plan:":   "",
		"Hi! Add retries to the printer.": "Add retries to the printer.",
		"fix tests":                       "fix tests",
		"修复登录页面":                          "修复登录页面",
		"Implement the following plan:\r\n\r\n# Plan: Cache the rates\r\n\r\nThey are slow.": "Cache the rates",
		"Implement the following plan:\n# Implementation Plan\n## Context\nRates are slow.":  "Rates are slow.",
		"Implement the following plan: cache the rates":                                      "cache the rates",
		"# Output Filter Implementation Plan\nFilter it.":                                    "Output Filter",
	} {
		assert.Equal(t, want, Goal(text), text)
	}
}
