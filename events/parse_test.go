package events

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/internal/lib/pack"
)

func readRecord(file []byte) (*Record, error) {
	r, err := ParseRecord(file, "")
	if err != nil {
		return nil, err
	}
	return r, r.Tidy()
}

func TestFaultsNameTheFieldAndTheFix(t *testing.T) {
	const title, rationale = `"title": "Use PostgreSQL"`, `["Transactions"]`
	for _, c := range []struct{ old, new, message string }{
		{`"category": "decision",`, ``, "category: is missing; it should be one of decision, constraint,"},
		{`"category": "decision"`, `"category": "idea"`, `category: should be one of decision, constraint, preference, runbook, tech_debt, session_summary, not "idea"`},
		{title + ",", ``, "title: is missing; it should be a string"},
		{title, `"title": 7`, "title: should be a string, not 7"},
		{title, `"title": "` + strings.Repeat("한", 121) + `"`, "title: should be at most 120 characters, not 121"},
		{title, title + `, "Title": "Again"`, `has the key "title" twice`},
		{title, title + `, "owner": "me"`, "owner: unknown field; the fields here are schema_version,"},
		{title, title + `, "id": "../x"`, "id: should be a name of a-z, 0-9 and hyphens, not a path"},
		{title, title + `, "confidence": "NaN"`, "confidence: should be a number from 0 to 1"},
		{title, title + `, "times_updated": 1.5`, "times_updated: should be a whole number, not 1.5"},
		{title, title + `, "created_at": "01/02/2026"`, "created_at: should be a time such as"},
		{title, title + `, "schema_version": "2.0"`, "schema_version: should be one of 1.0"},
		{`["storage"]`, string(rawJSON(strings.Split("abcdefghijklm", ""))), "tags: should be at most 12, not 13"},
		{`"accepted"`, `"a-value-too-long-to-quote"`, "content.status: should be one of proposed, accepted, deprecated, superseded, not this value"},
		{rationale, `[]`, "content.rationale: should be a list of at least one string, not []"},
		{rationale, `["a", null]`, "content.rationale: should be a list of at least one string"},
		{rationale, rationale + `, "alternatives": [{"option": "MySQL"}]`, "content.alternatives[0].rejected_reason: is missing"},
		{rationale, rationale + `, "alternatives": ["MySQL"]`, `content.alternatives[0]: should be an object with option, rejected_reason, not "MySQL"`},
	} {
		_, err := readRecord(decisionWith(c.old, c.new))
		require.ErrorContains(t, err, c.message)
	}
	_, err := ParseView([]byte(sampleDecision), CategoryRunbook, "x")
	require.EqualError(t, err, "category: is decision, but the file is in runbooks/")
}

func TestRecordsAreReadAsClaudeMemoryStoredThem(t *testing.T) {
	r, err := readRecord([]byte("\uFEFF" + `{"Category": "Constraints", "title": "A -> B #tags:x [Confidence: high]\u200b",` + "\r\n" +
		`"tags": "Rate, Limit", "confidence": "1.5", "created_at": "1 March 2026 13:00 +01:00", "record_status": "retired",
		"content": {"kind": "Policy", "rule": "r", "impact": ["i"], "severity": "LOW", "active": "yes", "expires": null}}`))
	require.NoError(t, err)
	assert.Equal(t, &Record{
		SchemaVersion: "1.0", Category: CategoryConstraint, Title: "A - B x", Status: StatusActive,
		CreatedAt: "2026-03-01T12:00:00Z", Tags: []string{"rate limit"}, Confidence: new(Confidence(1)),
		Content: &Constraint{Kind: "policy", Rule: "r", Impact: []string{"i"}, Severity: "low", Active: true},
	}, r)
	assert.Contains(t, string(r.JSON()), `"confidence": 1.0,`)
}

func TestParseTime(t *testing.T) {
	for _, text := range []string{
		"2026-03-01T12:00:00Z", "2026-03-01t13:00:00+0100", "2026/3/1 12:00", "March 1, 2026 12:00 pm",
		"Sun, 01 Mar 2026 12:00:00 GMT", "20260301T120000Z", " 2026-03-01 12:00:00.000 UTC ",
	} {
		got, err := ParseTime(text, time.UTC)
		require.NoError(t, err, text)
		assert.Equal(t, noon, got.UTC(), text)
	}
	for _, text := range []string{"01/03/2026", "2026-02-30", "yesterday", ""} {
		_, err := ParseTime(text, time.UTC)
		require.Error(t, err, text)
	}
}

func TestSlug(t *testing.T) {
	for title, want := range map[string]string{
		"Données à São Tomé & Zürich ✅":                              "donnees-a-sao-tome-zurich",
		"../../etc/passwd":                                           "etc-passwd",
		strings.Repeat("abc ", 30):                                   strings.Repeat("abc-", 9) + "abc",
		strings.Repeat("x", 50):                                      strings.Repeat("x", 40),
		"Use Go because it is fast":                                  "use-go-because-it-is-fast",
		"Store orders in PostgreSQL because we need transactions":    "store-orders-in-postgresql",
		"Shipping labels must be printed at a resolution of 203 dpi": "shipping-labels-must-be-printed",
		"Nobody ships a release during the holidays":                 "nobody-ships-a-release",
	} {
		r := Record{Category: CategoryTechDebt, Title: title}
		assert.Equal(t, want, r.Slug(1))
		assert.True(t, IsSlug(r.Slug(100)), r.Slug(100))
	}
	assert.Regexp(t, `^tech-debt-[0-9a-f]{8}-2$`, (&Record{Category: CategoryTechDebt, Title: "배송"}).Slug(2))
}

func TestSentenceMakesAValidRecordAndNoFacts(t *testing.T) {
	const sentence = "Deploy on Tuesdays because support is staffed."
	for _, category := range Categories() {
		r, err := FromSentence(category, sentence)
		require.NoError(t, err)
		_, err = readRecord(r.JSON())
		require.NoError(t, err, category)
		for _, section := range r.Sections() {
			if !section.Fixed {
				assert.Contains(t, sentence, strings.Join(section.Lines, ""), category)
			}
		}
	}
}

// Whatever is accepted must come back the same from its view and from the journal.
func FuzzRecord(f *testing.F) {
	f.Add([]byte(sampleDecision))
	f.Add(newHistory(f, MemoryRetired).Record.JSON())
	for _, category := range Categories() {
		r, err := FromSentence(category, "한글 <b> because 👩‍💻")
		require.NoError(f, err)
		f.Add(r.JSON())
	}
	f.Add(decisionWith(`"tags"`, `"created_at": "0000-01-01T00:00:00+01:00", "confidence": -0, "tags"`))
	f.Fuzz(func(t *testing.T, file []byte) {
		r, err := readRecord(file)
		if err != nil {
			return
		}
		r = Command{}.Create(r, r.Slug(1), Notes{}).Body.Record
		view, err := ParseView(r.JSON(), r.Category, r.ID)
		require.NoError(t, err)
		data, err := pack.Marshal(r)
		var stored Record
		require.NoError(t, errors.Join(err, pack.Unmarshal(data, &stored)))
		require.Equal(t, string(r.JSON()), string(view.JSON()))
		require.Equal(t, string(r.JSON()), string(stored.JSON()))
	})
}
