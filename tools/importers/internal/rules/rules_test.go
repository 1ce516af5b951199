package rules

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/tools/importers/internal/source"
)

func read(t *testing.T, name, text string) []source.Item {
	t.Helper()
	top := t.TempDir()
	place, ok := PlaceOf(filepath.Join(top, name))
	require.True(t, ok, name)
	return Read(source.File{Name: name, Data: []byte(text)}, place, top, top)
}

func TestWhichFilesHoldRules(t *testing.T) {
	for file, want := range map[string]string{
		".cursorrules": "cursor-rules", "web/.cursor/rules/ui/Forms.MDC": "cursor-rules", ".cursor/mcp.json": "",
		".clinerules": "cline-rules", ".clinerules/style.txt": "cline-rules", ".clinerules/workflows/release.md": "",
		".github/copilot-instructions.md": "copilot-rules", ".github/instructions/go.instructions.md": "copilot-rules",
		"memory-bank/techContext.md": "memory-bank", "memory-bank/adr/0001.md": "", ".cursor/rules/README.md": "",
		"CLAUDE.md": "instructions", "api/AGENTS.md": "instructions", "docs/rules.md": "",
	} {
		var got string
		if place, ok := PlaceOf(file); ok {
			got = place.Kind()
		}
		assert.Equal(t, want, got, file)
	}
}

func TestAFileIsCutIntoRules(t *testing.T) {
	long := strings.Repeat("Keep it small. ", 110)
	for text, want := range map[string][]string{
		"# Shop\nYou are an expert in Node.js.\n## 1. Style\n- Tabs\n### Names\nShort\n## 🧪 Tests:\nReal ones": {
			"Shop: Style = - Tabs\n\nNames:\n\nShort", "Shop: Tests = Real ones",
		},
		"```markdown\n## A\nOne\n## B\nTwo\n```\n":              {"A = One", "B = Two"},
		"# Style\nTabs\n# Tests\nReal ones\n# See also\nA book": {"Style = Tabs", "Tests = Real ones"},
		"# Errors\nWrap them.\n## ❌ Bad\n`panic(err)`":          {"Errors = Wrap them.\n\n❌ Bad:\n\n`panic(err)`"},
		"You are a Go expert.\n\n- Use tabs\n- No panic":        {"Use tabs = Use tabs", "No panic = No panic"},
		"Never:\n- push\n- merge\n\nLog so:\n\n```\nlog()\n```": {
			"Never = Never:\n\n- push\n- merge", "Log so = Log so:\n\n```\nlog()\n```",
		},
		"---\ndescription: SQL: style\n---\n- Upper case\n- No star": {"SQL: style = - Upper case\n- No star"},
		"\uFEFF## A\r\nOne\r\n## B\r\n### C\r\n" + long + "\r\n### D\r\nTwo": {
			"A = One", "B: C = " + strings.TrimSpace(long), "B: D = Two",
		},
	} {
		var got []string
		for _, item := range read(t, ".cursorrules", text) {
			got = append(got, item.Record.Title+" = "+item.Record.Statement())
		}
		assert.Equal(t, want, got, text)
	}
	assert.EqualError(t, read(t, ".cursorrules", "# Rules\n")[0].Skipped, "it has no rule")
}

func TestGlobsBecomeRelatedFiles(t *testing.T) {
	const rule = ".cursor/rules/a.mdc"
	for _, c := range []struct{ file, front, files, strength string }{
		{rule, "globs: *.rs\nalwaysApply: false", "*.rs", "soft"},
		{rule, "globs: **/*.{ts, tsx},./db/**, !db/old/**", "**/*.{ts,tsx} db/**", "soft"},
		{rule, `globs: ["*.py", 'a/b.toml']`, "*.py a/b.toml", "soft"},
		{rule, "globs: [*.py, *.pyi]", "*.py *.pyi", "soft"},
		{rule, "globs:\n  - *.py\n  - src/**", "*.py src/**", "soft"},
		{rule, "globs:\nalwaysApply: true", "", "default"},
		{rule, "globs: **/*\nalwaysApply: false", "", "default"},
		{rule, "description: Releases", "", "soft"},
		{"web/" + rule, "globs: *.css, src/**", "web/**/*.css web/src/**", "soft"},
		{"web/.cursorrules", "", "web", "soft"},
		{".clinerules/a.md", "paths:\n  - \"src/**\"", "src/**", "soft"},
		{".clinerules/a.md", "", "", "default"},
		{".github/instructions/a.instructions.md", `applyTo: "**/*.rb, **/Gemfile"`, "**/*.rb **/Gemfile", "soft"},
		{".github/instructions/a.instructions.md", `applyTo: '**'`, "", "default"},
	} {
		r := read(t, c.file, "---\n"+c.front+"\n---\nBe brief.")[0].Record
		assert.Equal(t, c.files, strings.Join(r.RelatedFiles, " "), c)
		assert.Equal(t, c.strength, r.Content.(*events.Preference).Strength, c)
	}
}

func TestASectionKeepsItsNameWhenItsTextOrNumberChanges(t *testing.T) {
	names := func(text string) (names []string) {
		for _, item := range read(t, "AGENTS.md", text) {
			names = append(names, item.Notes.Source)
		}
		return names
	}
	assert.Equal(t, []string{"AGENTS.md#Style", "AGENTS.md#Tests", "AGENTS.md#Tests (2)"}, names("## 1. Style\nTabs\n## 2. Tests\nReal\n## Tests\nFast"))
	assert.Equal(t, []string{"AGENTS.md#Tests", "AGENTS.md#Style"}, names("## 1. Tests\nFake\n## 2. Style\nSpaces"))
}

func TestAMemoryBankDescribesTheProject(t *testing.T) {
	items := read(t, "memory-bank/progress.md", "# Progress\n## Storage\nSQLite\n## Known Issues\n- Slow start")
	require.Len(t, items, 2)
	assert.Equal(t, "SQLite", items[0].Record.Content.(*events.Decision).Decision)
	assert.Equal(t, "- Slow start", items[1].Record.Content.(*events.TechDebt).Description)
}
