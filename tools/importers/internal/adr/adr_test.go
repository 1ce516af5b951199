package adr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

const nygard = "# 4. Use RabbitMQ\n\nDate: 2024-03-05\n\n## Status\n\nSuperseded by [9. Use NATS](0009-use-nats.md)\n\n" +
	"## Context\n\nLabels are printed late.\n\n## Decision\n\nWe queue them:\n\n```sh\n# Consequences\nrabbitmqctl add_vhost labels\n```\n\n" +
	"## Consequences\n\n- One more server\n  - and its backups\n- Retries are free\n"

const madr = `---
status: accepted
date: 2025-01-20
tags: [storage, sql]
---
# Store shipments

<!-- Describe the problem. -->

## Context and Problem Statement

Where do shipments live?

## Decision Drivers

* Transactions

## Considered Options

* [PostgreSQL](https://postgresql.org) 16
* MongoDB
* Files

## Decision Outcome

Chosen option: "PostgreSQL", because we know it.

### Consequences

* Good, because joins are easy

### Confirmation

Code review.

## Pros and Cons of the Options

### MongoDB

* Bad, because nobody has run it

## More Information

See the wiki.
`

func read(name, text string) source.Item {
	return readFile(source.File{Name: name, Data: []byte(text)}, "/shop/docs/adr", "/shop")[0].Item
}

func decisionOf(t *testing.T, item source.Item) *events.Decision {
	t.Helper()
	require.NoError(t, item.Skipped)
	return item.Record.Content.(*events.Decision)
}

func TestNygard(t *testing.T) {
	item := read("0004-use-rabbitmq.md", nygard)
	assert.Equal(t, &events.Decision{
		Status:       "superseded",
		Context:      "Status: Superseded by [9. Use NATS](0009-use-nats.md)\n\nLabels are printed late.",
		Decision:     "We queue them:\n\n```sh\n# Consequences\nrabbitmqctl add_vhost labels\n```",
		Rationale:    []string{events.Unstated},
		Consequences: []string{"One more server\n- and its backups", "Retries are free"},
	}, decisionOf(t, item))
	assert.Equal(t, "Use RabbitMQ", item.Record.Title)
	assert.Equal(t, "0004-use-rabbitmq", item.Record.ID)
	assert.Equal(t, "2024-03-05T00:00:00Z", item.Record.CreatedAt)
	assert.Equal(t, []string{"docs/adr/0004-use-rabbitmq.md"}, item.Record.RelatedFiles)
	assert.Equal(t, "docs/adr/0004-use-rabbitmq.md", item.Notes.Source)
	assert.Empty(t, item.Warnings)
}

func TestARecordOutsideTheCheckoutIsNamedWithoutItsFolder(t *testing.T) {
	name := func(dir, file string) string {
		return readFile(source.File{Name: file, Data: []byte(nygard)}, dir, "/shop")[0].Notes.Source
	}
	assert.Regexp(t, `^1\.md@[0-9a-f]{8}$`, name("/home/me/acme/adr", "1.md"))
	assert.Equal(t, name("/home/me/acme/adr", "1.md"), name("/home/me/acme", "adr/1.md"))
	assert.NotEqual(t, name("/home/me/acme/adr", "1.md"), name("/home/me/other/adr", "1.md"))
}

func TestMADR(t *testing.T) {
	item := read("0001-store-shipments.md", madr)
	assert.Equal(t, &events.Decision{
		Status:    "accepted",
		Context:   "Where do shipments live?\n\nMore Information:\n\nSee the wiki.\n\nOption: [PostgreSQL](https://postgresql.org) 16",
		Decision:  "Chosen option: \"PostgreSQL\", because we know it.\n\nConfirmation:\n\nCode review.",
		Rationale: []string{"we know it.", "Transactions"},
		Alternatives: []events.Alternative{
			{Option: "MongoDB", RejectedReason: "* Bad, because nobody has run it"},
			{Option: "Files", RejectedReason: events.Unstated},
		},
		Consequences: []string{"Good, because joins are easy"},
	}, decisionOf(t, item))
	assert.Equal(t, "2025-01-20T00:00:00Z", item.Record.CreatedAt)
	assert.Equal(t, []string{"adr", "storage", " sql"}, item.Record.Tags)
}

func TestAnOptionIsOnlyTurnedDownOnceTheChosenOneIsKnown(t *testing.T) {
	d := decisionOf(t, read("1.md", strings.Replace(madr, `"PostgreSQL"`, "the first", 1)))
	assert.Empty(t, d.Alternatives)
	assert.Contains(t, d.Context, "Option: MongoDB\n\n* Bad, because nobody has run it")
}

func TestSpellingsOfAFileReadAlike(t *testing.T) {
	for _, text := range []string{nygard, madr} {
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		for _, variant := range []string{
			utf16, "\uFEFF" + text, "\n\n" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
			strings.ReplaceAll(text, "\n", " \n"), strings.ReplaceAll(text, " ", "\u00a0"),
			strings.NewReplacer("## Decision\n", "DECISION:\n---\n", "2024-03-05", "5 March 2024", "status:", "Status:").Replace(text),
		} {
			assert.Equal(t, read("1.md", text), read("1.md", variant), "%q", variant)
		}
	}
}

func TestDoubtsAreToldAndNotGuessedAt(t *testing.T) {
	item := read("1.md", "# Queue\n\nDate: 01/02/2024\nStatus: on hold\n\n## Decision\n\nYes.")
	assert.Equal(t, "proposed", decisionOf(t, item).Status)
	assert.Equal(t, "Status: on hold", decisionOf(t, item).Context)
	assert.Empty(t, item.Record.CreatedAt)
	require.Len(t, item.Warnings, 2)
	assert.Contains(t, item.Warnings[0], `"01/02/2024"`)
}

func TestTitleLosesOnlyItsSerialNumber(t *testing.T) {
	for heading, want := range map[string]string{
		"12. Queue": "Queue", "ADR-012: Queue": "Queue", "ADR 12 - Queue": "Queue", "0012 Queue": "Queue",
		"3 replicas": "3 replicas", "1.5 s timeouts": "1.5 s timeouts",
	} {
		assert.Equal(t, want, read("1.md", "# "+heading+"\n## Decision\nYes.").Record.Title)
	}
}

func TestWhatIsNoRecordIsSkipped(t *testing.T) {
	require.ErrorIs(t, read("adr-template.md", madr).Skipped, errTemplate)
	require.ErrorIs(t, read("MEMORIES.md", "# Project memory\n\n## Decisions\n\n### Queue\n\nYes.").Skipped, errExport)
	require.NoError(t, read("0007-use-go-template.md", madr).Skipped)
	require.ErrorIs(t, read("toc.md", "# Decisions\n\n- [One](1.md)").Skipped, ErrNoDecision)
	require.ErrorIs(t, read("README.md", "# Shop\n\n## Decisions\n\n- [One](1.md)").Skipped, ErrNoDecision)
	require.ErrorContains(t, read("1.md", "# Caf\xe9").Skipped, "UTF-8")
}

func TestPrivateTextIsMaskedAcrossBlocks(t *testing.T) {
	item := read("1.md", "# Queue\n## Decision\nYes.\n## Consequences\n- Cheap <private>one\n- two\n- three</private>\n")
	assert.Equal(t, []string{"Cheap [REDACTED]"}, decisionOf(t, item).Consequences)
}
