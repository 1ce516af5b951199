package automemory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

func files(namesAndTexts ...string) (all []source.File) {
	for i := 0; i < len(namesAndTexts); i += 2 {
		all = append(all, source.File{Name: namesAndTexts[i], Data: []byte(namesAndTexts[i+1])})
	}
	return all
}

func TestEachTypeHasItsCategory(t *testing.T) {
	items, err := Read(t.Context(), files(
		"MEMORY.md", "# Memory\n\n- [Real database in tests](real%20db.md) — no mocks\n- [Gone](gone.md)\n\n## Build\n\n- Run `make gen` first\n",
		"real db.md", "---\nname: real-db\ndescription: Integration tests\nmetadata:\n  type: feedback\n  modified: 2026-03-01T09:30:00.123Z\n---\n"+
			"Never mock the database.\n\n**Why:** a mock hid a bad migration.\n**How to apply:** use the container.\n",
		"board.md", "---\nname: Bug board\ndescription: Where bugs are\ntype: Reference\n---\nThe INGEST project.\n",
		"old.md", "# Freeze\n\nNo merges on Fridays.\n\n## Exceptions\n\nHotfixes.\n",
		"empty.md", "\n",
	), "/elsewhere/memory", "/shop")
	require.NoError(t, err)
	require.Len(t, items, 6)

	assert.Equal(t, "Real database in tests", items[0].Record.Title)
	assert.Equal(t, "2026-03-01T09:30:00Z", items[0].Record.CreatedAt)
	assert.Regexp(t, `^real db\.md@[0-9a-f]{8}$`, items[0].Notes.Source, "no folder of the user's travels with it")
	assert.Equal(t, &events.Preference{
		Topic: "Integration tests\nno mocks", Value: "Never mock the database.\n\n**How to apply:** use the container.",
		Reason: "a mock hid a bad migration.", Strength: "default",
	}, items[0].Record.Content)

	assert.Equal(t, "Bug board", items[1].Record.Title)
	assert.Equal(t, &events.Runbook{Trigger: "Where bugs are", Steps: []string{"The INGEST project."}, Verification: events.Unstated}, items[1].Record.Content)

	assert.Equal(t, "Freeze", items[2].Record.Title)
	assert.Equal(t, "No merges on Fridays.\n\nExceptions:\n\nHotfixes.", items[2].Record.Content.(*events.Decision).Decision)

	require.EqualError(t, items[3].Skipped, "it has no text")
	assert.Equal(t, "gone.md", items[4].Name)
	require.ErrorContains(t, items[4].Skipped, "MEMORY.md lists it")
	assert.Equal(t, "MEMORY.md#Build", items[5].Name)
	assert.Equal(t, "- Run `make gen` first", items[5].Record.Content.(*events.Decision).Decision)
}

func TestWhatTheIndexSaysOfAFileIsKeptOnce(t *testing.T) {
	items, err := Read(t.Context(), files(
		"MEMORY.md", "- **[Ports](a.md)**: staging\n  - admin is on 8443\n- [Freeze](b.md) — merge freeze\n",
		"a.md", "Use 443.", "b.md", "---\ndescription: Merge freeze on Fridays\n---\nNo merges.",
	), "/memory", "/shop")
	require.NoError(t, err)
	assert.Equal(t, "staging\n- admin is on 8443", items[0].Record.Content.(*events.Decision).Context)
	assert.Equal(t, "Merge freeze on Fridays", items[1].Record.Content.(*events.Decision).Context)
}

func TestAnItemsNameHasNoSecret(t *testing.T) {
	items, err := Read(t.Context(), files("MEMORY.md", "# Key ghp_"+"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8\nFor CI."), "/memory", "/shop")
	require.NoError(t, err)
	assert.Equal(t, "MEMORY.md#Key [REDACTED]", items[0].Name)
}

func TestDocumentationIsNotAutoMemory(t *testing.T) {
	assert.False(t, Is(files("api.md", "---\ntitle: API\ntype: reference\n---\nText"), "/shop/docs"))
	assert.True(t, Is(files("api.md", "---\nname: API\nmetadata: {type: reference}\n---\nText"), "/copy"))
	assert.True(t, Is(files("api.md", "Text"), "/projects/-shop/memory"))
}

func TestANoteGetsItsMostTellingTitle(t *testing.T) {
	const named = "---\nname: feedback_db\ndescription: Tests use a real database\n---\n"
	for _, c := range []struct{ index, note, want string }{
		{"- [No mocks](feedback_db.md)", named + "Text", "No mocks"},
		{"- [feedback_db.md](feedback_db.md)", "---\nname: No mocks\n---\nText", "No mocks"},
		{"- [`feedback_db`](feedback_db.md)", named + "# No mocks\nText", "No mocks"},
		{"- [feedback_db.md](feedback_db.md) — never mock it", "Text", "never mock it"},
		{"", named + "## Overview\nText", "Tests use a real database"},
		{"", "---\nname: テストの方針\n---\nText", "テストの方針"},
		{"", "Never mock the **database**.\nIt hid a bug.", "Never mock the database"},
		{"", "```sh\nmake db\n```", "feedback db"},
	} {
		items, err := Read(t.Context(), files("MEMORY.md", c.index, "feedback_db.md", c.note), "/memory", "/shop")
		require.NoError(t, err)
		assert.Equal(t, c.want, items[0].Record.Title)
	}
}

func TestAPlaceholderIsNoMemory(t *testing.T) {
	for text, notes := range map[string]int{"(empty for now)": 0, "_No memories yet._": 0, "- TBD": 0, "No globals.": 1, "Empty carts expire.": 1, "TODO 修复登录": 1} {
		items, err := Read(t.Context(), files("MEMORY.md", "# Memory\n\n"+text), "/elsewhere/memory", "/shop")
		require.NoError(t, err)
		assert.Len(t, items, notes, text)

		items, err = Read(t.Context(), files("note.md", "# Note\n\n"+text), "/elsewhere/memory", "/shop")
		require.NoError(t, err)
		assert.Equal(t, notes == 0, items[0].Skipped != nil, text)
	}
}
