package adr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

func readAll(t *testing.T, namesAndTexts ...string) []source.Item {
	t.Helper()
	var files []source.File
	for i := 0; i < len(namesAndTexts); i += 2 {
		files = append(files, source.File{Name: namesAndTexts[i], Data: []byte(namesAndTexts[i+1])})
	}
	items, err := ReadAll(t.Context(), files, "/shop", "/shop")
	require.NoError(t, err)
	return items
}

func TestLayoutsReadAlike(t *testing.T) {
	headed := func(headings string) string {
		h := strings.Split(headings, "|")
		return fmt.Sprintf("# 1. Queue\n## %s\nProposed\n## %s\nLate.\n## %s\nUse a queue.\n## %s\n- Slower\n- Safer\n", h[0], h[1], h[2], h[3])
	}
	for name, text := range map[string]string{
		"proposal.md":  headed("Status|Context|Proposal|Consequences"),
		"solution.md":  headed("I. Status|II. Problem|III. Proposed solution|IV. Consequences"),
		"de.md":        headed("Status|Kontext|Entscheidung|Konsequenzen"),
		"fr.md":        headed("Statut|Contexte|Décision|Conséquences"),
		"es.md":        headed("Estado|Contexto|Decisión|Consecuencias"),
		"pt.md":        headed("Situação|Contexto|Decisão|Consequências"),
		"ja.md":        headed("ステータス|コンテキスト|決定 / Decision|結果"),
		"zh.md":        headed("一、状态|二、背景（Context）|三、决策|四、后果"),
		"labels.md":    "# Queue\n\n**Context:** Late.\n**Decision:** Use a queue.\n\n**Consequences:**\n- Slower\n- Safer\n\n**Status:** Proposed",
		"items.md":     "# Queue\n- **Status**: Proposed\n- **Context**: Late.\n- **Decision**: Use a queue.\n- **Consequences**\n  - Slower\n  - Safer",
		"sections.rst": ".. _one:\n\n=====\nQueue\n=====\n\nStatus\n======\n\n.. Accepted,\n   Superseded\n\nProposed\n\nContext\n=======\nLate.\n\nDecision\n========\n\nUse a queue.\n\nConsequences\n============\n\n#. Slower\n#. Safer",
		"fields.rst":   "Queue\n#####\n\n:Status: Proposed\n\nContext\n*******\nLate.\n\nDecision\n********\nUse a queue.\n\nConsequences\n************\n* Slower\n* Safer",
		"grid.rst":     "Queue\n=====\n\n+--------+----------+\n| Status | Proposed |\n+--------+----------+\n\nContext\n-------\nLate.\n\nDecision\n--------\nUse a queue.\n\nConsequences\n------------\n* Slower\n* Safer",
		"list.rst":     "Queue\n=====\n\n.. list-table::\n   :widths: 1 1\n\n   * - Status\n     - Proposed\n\nContext\n-------\nLate.\n\nDecision\n--------\nUse a queue.\n\nConsequences\n------------\n* Slower\n* Safer",
		"plain.adoc":   "= 1. Queue\n:toc:\n\n== Status\n// Superseded\n////\nRejected\n////\n* [*] Proposed\n* [ ] Accepted\n\n[[c]]\n== Context\nLate.\n\n== Decision\nUse a queue.\n\n== Consequences\n. Slower\n. Safer",
		"values.adoc":  "= Queue\n:status: Proposed\n:what: queue\n\n== Context\nLate.\n\n== Decision\nUse a {what}.\n\n== Consequences\n* Slower\n* Safer",
		"table.adoc":   "= Queue\n\n[cols=\"1h,3\"]\n|===\n|Status\n|Proposed\n|===\n\n== Context\nLate.\n\n== Decision\nUse a queue.\n\n== Consequences\n* Slower\n* Safer",
	} {
		item := read(name, text)
		assert.Equal(t, &events.Decision{
			Status: "proposed", Context: "Late.", Decision: "Use a queue.", Rationale: []string{events.Unstated}, Consequences: []string{"Slower", "Safer"},
		}, decisionOf(t, item), name)
		assert.Equal(t, "Queue", item.Record.Title, name)
		assert.Empty(t, item.Warnings, name)
	}
}

func TestCodeAndLinksSurviveTranslation(t *testing.T) {
	for name, text := range map[string]string{
		"1.rst":  "Queue\n=====\nDecision\n--------\nSee `NATS <https://nats.io>`_::\n\n  # Status\n  run\n",
		"1.adoc": "= Queue\n== Decision\nSee https://nats.io[NATS]:\n[source,sh]\n----\n# Status\nrun\n----\n",
	} {
		assert.Equal(t, "See [NATS](https://nats.io):\n\n```\n# Status\nrun\n```", decisionOf(t, read(name, text)).Decision, name)
	}
}

func TestOnlyARecordDoesWithoutADecisionSection(t *testing.T) {
	const design = "# Tracing\n\nStatus: Approved\n\n## Context\n\nLost.\n\n## Headers\n\nOne more."
	assert.Equal(t, "Headers:\n\nOne more.", decisionOf(t, read("ADR-41.md", design)).Decision)
	assert.Equal(t, "Apache.", decisionOf(t, read("licence.md", "# ADR 4: Licence\n\nApache.")).Decision)
	assert.Equal(t, "**Later** on.", decisionOf(t, read("1.md", "# Expand\n\n**Decision: Later** on.")).Decision)
	require.ErrorIs(t, read("README.md", "# ADRs\n\n* **Status**: proposed, accepted, rejected\n* **Decision**: what we do").Skipped, ErrNoDecision)
	require.ErrorIs(t, read("tracing.md", design).Skipped, ErrNoDecision)
	require.ErrorIs(t, read("01-guide.md", "# Guide\n\n## Design\n\nBoxes.").Skipped, ErrNoDecision)
}

func TestReasonsAfterBecause(t *testing.T) {
	for _, outcome := range []string{
		"Chosen option: \"Queue\", because\n\n* order\n* retries", "Chosen option: \"Queue\", because:\n1. order\n2. retries\n\nMore.\n\n- not this",
		"* Chosen option: Queue, because\n  * order\n  * retries", "Gewählte Option: „Queue“, weil\n- order\n- retries",
		"Option retenue : « Queue », car :\n- order\n- retries", "Chosen option: Queue\n\nWe take it for these reasons:\n- order\n- retries",
	} {
		d := decisionOf(t, read("1.md", "# Labels\n## Considered Options\n* Queue\n* Cron\n## Decision Outcome\n"+outcome))
		assert.Equal(t, []string{"order", "retries"}, d.Rationale, outcome)
		assert.Equal(t, []events.Alternative{{Option: "Cron", RejectedReason: events.Unstated}}, d.Alternatives, outcome)
	}
}

func TestALogGivesADecisionForEachEntry(t *testing.T) {
	for _, text := range []string{
		"# Decision log\n## 1. Poll\n### Status\nSuperseded by 2\n### Decision\nPoll it.\n## 2. Hooks\n### Status\nAccepted\n### Decision\nHook it.",
		"# Decisions\n## 1. Poll\nStatus: Superseded\n\nPoll it.\n## 2. Hooks\nHook it.\n## Glossary\nWords.",
		"# 1. Poll\n## Status\nSuperseded by 2\n## Decision\nPoll it.\n# 2. Hooks\n## Decision\nHook it.",
		"# Shop\n## Format\n- **Decision**: What\n## Decisions\n### ADR-001: Poll\n**Decision:** Poll it.\n**Status:** Superseded\n### ADR-002: Hooks\n**Decision:**\nHook it.",
		"# Decisions\n## ADR-XXX: Title\nStatus: x\nDecision: y\n## ADR 1 - Poll\nStatus: Superseded\n\nPoll it.\n## ADR 2 - Hooks\nHook it.",
		"# Decisions\n## Superseded decisions\n### D1: Poll\nDecision: Poll it.\n## Active decisions\n### D2: Hooks\nDecision: Hook it.",
		"# Decisions\n\n| # | Title | Decision | Status |\n|-|-|-|-|\n| 1 | Poll | Poll it. | Superseded |\n| 2 | Hooks | Hook it. | |",
	} {
		var got []string
		for _, item := range readAll(t, "DECISIONS.md", text) {
			d := decisionOf(t, item)
			got = append(got, fmt.Sprint(item.Notes.Source, item.Record.Tags, item.Record.Title, ": ", d.Status, ", ", d.Decision, item.Warnings))
		}
		assert.Equal(t, []string{"DECISIONS.md#1[adr adr-1]Poll: superseded, Poll it.[]", "DECISIONS.md#2[adr adr-2]Hooks: accepted, Hook it.[]"}, got, text)
	}
}

func TestAnEntryKeepsItsNameAsTheLogGrows(t *testing.T) {
	const first = "## 2024-03-05: Poll\nDecision: Poll it.\n"
	before := readAll(t, "log.md", "# Decisions\n"+first)
	after := readAll(t, "log.md", "# Decisions\n## 2024-04-06: Hooks\nDecision: Hook it.\n"+first)
	require.Len(t, after, 2)
	assert.Equal(t, before[0], after[1])
	assert.Equal(t, "Poll", before[0].Record.Title)
	assert.Equal(t, "2024-03-05T00:00:00Z", before[0].Record.CreatedAt)
}

func TestARecordWithSeveralPointsIsNoLog(t *testing.T) {
	const points = "## 1. Storage\n**Decision:** SQL.\n## 2. Queue\n**Decision:** NATS."
	for _, text := range []string{"# ADR 4: Backend decisions\n" + points, "# Backend\nStatus: Proposed\n" + points, "# Backend\n## Decision\nBoth.\n" + points} {
		assert.Len(t, readAll(t, "backend.md", text), 1, text)
	}
	for _, index := range []string{
		"# Decisions\n\n| Decision | Status |\n|-|-|\n| [Poll](1.md) | Accepted |", "# Decisions\n## ADR 1: Poll\nSee [it](1.md).\n## ADR 2: Hooks\nSee [it](2.md).",
	} {
		require.ErrorIs(t, read("README.md", index).Skipped, ErrNoDecision, index)
	}
}

func TestRecordsThatDisagreeOnASuccessionAreTold(t *testing.T) {
	record := func(status string) string { return "# Queue\n## Status\n" + status + "\n## Decision\nYes." }
	var warnings []string
	for _, item := range readAll(t,
		"0001-a.md", record("Accepted"), "0002-b.md", record("Accepted"), "0003-c.md", record("Accepted. Supersedes ADR-1 and [B](./0002-b.md)"),
		"0004-d.md", record("Superseded by ADR 5"), "0005-e.md", record("Proposed. Supersedes 4"),
		"0006-f.md", record("Accepted. Partly supersedes 3"), "other/0007-g.md", record("Accepted. Supersedes 6"),
	) {
		for _, warning := range item.Warnings {
			warnings = append(warnings, item.Name+": "+warning)
		}
	}
	assert.Equal(t, []string{
		"0001-a.md: 0003-c.md says that it supersedes this record, which still counts as accepted",
		"0002-b.md: 0003-c.md says that it supersedes this record, which still counts as accepted",
		"0004-d.md: it counts as superseded, but its successor 0005-e.md is only proposed",
	}, warnings)
}
