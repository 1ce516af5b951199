package adr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// assertStatuses reads each text as what stands under a record's title. A status that ends in "?" comes with a warning.
func assertStatuses(t *testing.T, prefix string, texts map[string][]string) {
	t.Helper()
	for want, list := range texts {
		for _, text := range list {
			item := read("1.md", "# Queue\n\n"+prefix+text+"\n\n## Decision\n\nYes.")
			assert.Equal(t, want, decisionOf(t, item).Status+strings.Repeat("?", len(item.Warnings)), "%q %v", text, item.Warnings)
		}
	}
}

func TestWhatAStatusSectionSays(t *testing.T) {
	assertStatuses(t, "## Status\n\n", map[string][]string{
		"proposed": {
			"Proposed", "In review", "Final draft", "Not yet accepted", "Pending approval", "🟡 DRAFT", "`proposed`",
			"Proposed\n\n[//]: # (Pick from: Proposed, Accepted, Replaced)", "Proposed <!-- Accepted, Superseded -->",
			"<!--\nAccepted\n\nSuperseded\n-->\nProposed", "Proposed (one of: proposed, accepted, deprecated)",
			"Proposed\n\nPartially supersedes ADR 1", "Proposed. Implemented in a branch.", "Proposed\n\nApproved by:",
			"Proposed, to be accepted by the board", "Supersedes 1\n\nProposed", "Proposed\n\nAmended by 4",
			"**Proposed** | Accepted | Rejected", "- [x] Proposed\n- [ ] Accepted", "Proposed\n\nOptions: Proposed, Accepted",
			"Proposed\n\n_Draft / Accepted / Superseded_", "Proposed\n\nIf accepted, ADR 3 is superseded by this one.",
			"Vorgeschlagen", "Proposé", "Propuesta", "Proposto", "提案中", "承認待ち", "提议中",
		},
		"accepted": {
			"**Approved** 2024-01-02", "✅ Accepted", "Accepted after a long debate", "This decision was accepted.", "Implemented",
			"- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated\n- [ ] Superseded by [ADR-2](2.md)", "[ ] Proposed [X] Accepted [ ] Rejected",
			"☐ Proposed ☑ Accepted ☐ Superseded", "- [x] Proposed\n- [x] Accepted\n- [ ] Superseded",
			"Proposed | **Accepted** | Deprecated | Superseded", "- Proposed\n- **Accepted**\n- Deprecated\n- Superseded",
			"~~Proposed~~ / Accepted / ~~Rejected~~ / ~~Superseded~~", "Proposed → Accepted", "Accepted (proposed | accepted | superseded)",
			"Accepted\n\nSupersedes [1](1.md)", "Accepted. Supersedes ADR 3 (deprecated).", "Accepted\n\nReplaced the cron job.",
			"Accepted\n\nRejected alternatives are listed below.", "Accepted\n\nSuperseded by: N/A", "Accepted\n\nSuperseded by: —",
			"Accepted. From now on the old queue is\ndeprecated.", "Accepted, not superseded", "Accepted, pending implementation",
			"Partly superseded by 7", "Implemented. Parts of this ADR were superseded by 7.", "Accepted\n\nSuperseded in part by 7", "Accepted\n\nAmended by [Deprecated, again](9.md)",
			"2024-01-02 Accepted\n2023-05-01 Rejected", "Accepted\n\nADR 3 is superseded by this record.", "Accepted\n\nDeprecates ADR 2",
			"| Date | Status |\n|-|-|\n| 2024-01-02 | Proposed |\n| 2024-02-03 | Accepted |",
			"| Proposed | Accepted | Rejected |\n|-|-|-|\n| | x | |",
			"Akzeptiert\n\nErsetzt ADR-0002", "Acceptée. Remplace l'ADR 2", "Aceptado", "Aceito", "承認済み", "承認（ADR-2 を置き換える）", "已采纳，取代 ADR-2",
		},
		"deprecated": {
			"~~Accepted~~ Deprecated", "Rejected", "Not accepted", "No longer valid", "Reverted by [discussion 5](https://example.com)",
			"Accepted 2023-01-05\n\nDeprecated 2024-02-06", "Abgelehnt", "Rejeté", "Obsoleto", "Rejeitada", "却下", "不採用", "已废弃",
		},
		"superseded": {
			"Accepted\n\nSuperceded by [7](7.md)", "Superseded (see 7)", "Superseded ADR-7", "Replaced by 7", "Accepted, later superseded by 7",
			"Accepted\n\nUpdate 2024-05-01: this decision has been superseded by ADR 9.", "Supersedes 1, superseded by 9",
			"Superseded by [Partial indexes](9.md)", "Proposed\nAccepted\nSuperseded by 9", "Accepted | Superseded by ADR-7",
			"Accepted\n\nSuperseded by:\n- ADR 9", "Accepted\n\nSuperseded by <https://example.com/9>", "Superseded by",
			"Ersetzt", "Remplacé", "Ersetzt durch ADR-9", "Durch ADR-9 ersetzt", "Remplacé par ADR-9", "Reemplazado por 9", "Substituída pela ADR 9",
			"ADR-9 により置き換え", "置換済み", "已被 ADR-9 取代",
		},
		"proposed?": {
			"Provisional", "- [ ] Proposed\n- [ ] Accepted", "[Proposed | Accepted | Superseded by ADR-0005]", "Accepted / Rejected",
			"- Proposed\n- Accepted\n- Deprecated\n- Superseded", "Waiting to be approved",
		},
		"accepted?":   {"<!-- Proposed or Accepted -->", "Accepted, but may be superseded by 9", "Proposed\n\nAccepted", "Accepted?", "Accepted - on hold since May"},
		"deprecated?": {"Accepted\n\nDeprecated"},
	})
}

func TestWhereAStatusStands(t *testing.T) {
	assertStatuses(t, "", map[string][]string{
		"accepted": {
			"", "| Status | Accepted |\n|-|-|\n| Superseded by: | N/A |", "Status: Accepted\n\n## Rollout\n\n### Status\n\nAbandoned",
			"## Current status\n\nDeprecated libraries are everywhere.", "Deprecated APIs slow us down.",
			"## Options\n\n### Cron\n\nStatus: Rejected", "## Notes\n\nThis decision is superseded if the carrier drops webhooks.",
			"Status: Accepted\nSupersedes: ADR 1 (deprecated)", "Status: Accepted\n\n- Rejected: cron",
		},
		"proposed": {
			"**Status:** Draft", "**Status** Draft", "Status - Draft", "**Status**: Draft", "State: draft", "> Status: Draft", "Decision status: Draft", "**Status**\n\nDraft",
			"Status\n: Draft", "Date: 2024-03-05 | Status: Draft | Owner: ops", "**Date:** 2024-03-05 **Status:** Draft",
			"Status:\n\n- [x] Proposed\n- [ ] Accepted", "- Status:\n  - [x] Proposed\n  - [ ] Accepted", "_Draft_",
			"| Owner | Status | Date |\n|-|-|-|\n| ops | Draft | 2024-03-05 |", "| Status | Owner |\n|-|-|\n| Draft | ops |",
			"## Metadata\n\n- Status: Draft", "![status](https://img.shields.io/badge/status-proposed-yellow)", "## 1. 📌 Status\n\nDraft",
			"<table><tr><th>Status</th><td>Draft</td></tr></table>", "## Status\n\n### Draft", "- **状态**：草稿", "* Statut : proposé",
		},
		"deprecated": {
			"## Status: Rejected", "| | |\n|-|-|\n| Status | Deprecated |\n| Owner | ops |", "> **Deprecated:** we use cron again.",
		},
		"superseded": {
			"* Status: superseded by ADR-7\n* Deciders: the team", "Status: Superseded\nStatus: Accepted", "Status: Accepted\nSuperseded by: 9",
			"> [!WARNING]\n> Superseded by [9](9.md)\n\nStatus: Accepted", "Status: Accepted\n\n## Update\n\nThis ADR has been superseded by ADR 9.",
			"Status: Accepted\n\n## Superseded by\n\nADR 9",
		},
		"accepted?":   {"Its status is still draft.", "```yaml\nstatus: rejected\n```"},
		"deprecated?": {"## Summary\n\nStatus: Rejected"},
	})
}

func TestAStatusOutsideTheText(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"1.md", "---\nstatus: accepted\nsuperseded_by: 9\n---\n# Queue\n## Decision\nYes.", "superseded"},
		{"1.md", "---\nstatus: accepted\nsupersededBy: []\n---\n# Queue\n## Decision\nYes.", "accepted"},
		{"1.md", "---\nstatus: proposed\n---\n# Queue\n## Status\nAccepted\n## Decision\nYes.", "accepted?"},
		{"1.md", "# [DEPRECATED] Queue\n## Decision\nYes.", "deprecated"},
		{"1.md", "# Queue (superseded by 9)\n## Decision\nYes.", "superseded"},
		{"1.md", "# Queue (deprecated labels)\n## Decision\nYes.", "accepted"},
		{"1.md", "# Queue\n## Proposal\nA queue.\n## Decision\nRejected.", "deprecated"},
		{"1.md", "# Queue\n## Context\nLate.\n## Proposal\nA queue.", "proposed?"},
		{"rejected/1.md", "# Queue\n## Decision\nYes.", "deprecated"},
	} {
		item := read(c.file, c.text)
		assert.Equal(t, c.want, decisionOf(t, item).Status+strings.Repeat("?", len(item.Warnings)), c.text)
	}
}

func TestWhatWasNotChosenIsNotKept(t *testing.T) {
	item := read("1.md", "# Queue\n## Status\n- [x] Accepted\n- [ ] Superseded\n## Context\nLate.\n## Decision\nYes.")
	assert.Equal(t, "Late.", decisionOf(t, item).Context)
}

func TestDates(t *testing.T) {
	for _, text := range []string{
		"Date: 2024-03-15", "**Date** 2024-03-15", "Date: March 15th, 2024", "Date: 15/03/2024", "Date: 03/15/2024", "Datum: 15.03.2024", "Datum: 15. März 2024",
		"Date : 15 mars 2024", "Fecha: 15 de marzo de 2024", "Data: 15 de março de 2024", "日付: 2024年3月15日", "- **日期**：2024/3/15",
		"Date: 2024-03-15, updated 2025-01-01", "Date: 2024-03-15 <!-- optional -->", "Last updated: 2025-01-01\nCreated: 2024-03-15",
		"Status: Accepted (2024-03-15)", "Status: Accepted · Date: Friday, 15 March 2024", "## Date\n\n**2024-03-15**",
		"## Status\n\nProposed 2024-01-01\n\nAccepted on 2024-03-15\n\nSuperseded by 9 on 2025-01-01", "## Status\n\nAccepted\n\nDate: 2024-03-15",
		"| Status | Date |\n|-|-|\n| Accepted | 2024-03-15 |", "## Changelog\n\n- 2025-01-01: reworded\n- 2024-03-15: written",
		"## Changelog\n\n- Jan 1, 2025: reworded\n- March 15, 2024: written",
	} {
		item := read("1.md", "# Queue\n\n"+text+"\n\n## Decision\n\nYes.")
		assert.Equal(t, "2024-03-15T00:00:00Z", item.Record.CreatedAt, text)
		assert.Empty(t, item.Warnings, text)
	}
	assert.Equal(t, "2024-03-15T00:00:00Z", read("20240315-queue.md", "# Queue\n## Decision\nYes.").Record.CreatedAt)

	for _, text := range []string{"Date: 03/05/2024", "Date: 15/03/24", "Date: March 2024", "Date: YYYY-MM-DD", "Date: 2024-02-30", "Status: Accepted 03/05/2024"} {
		item := read("1.md", "# Queue\n\n"+text+"\n\n## Decision\n\nYes.")
		assert.Empty(t, item.Record.CreatedAt, text)
		require.Len(t, item.Warnings, 1, text)
	}
	for _, text := range []string{"Status: Superseded by 9 on 2025-01-01", "## Changelog\n\n- 2025-01-01: Updated a link", "Data: 3 tables", "## Data\n\n3 tables"} {
		item := read("1.md", "# Queue\n\n"+text+"\n\n## Decision\n\nYes.")
		assert.Empty(t, item.Record.CreatedAt, text)
		assert.Empty(t, item.Warnings, text)
	}
}
