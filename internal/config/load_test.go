package config

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/events"
	"daybook/internal/lib/durable"
	"daybook/internal/testing/sandbox"
)

func filesHolding(t *testing.T, user, project string) *Files {
	f := &Files{user: t.TempDir() + "/config.json", root: t.TempDir()}
	require.NoError(t, durable.WriteFile(f.Path(ScopeUser), []byte(user), 0o600))
	require.NoError(t, durable.WriteFile(f.Path(ScopeProject), []byte(project), 0o600))
	return f
}

func TestEveryKeyOfClaudeMemoryIsKnown(t *testing.T) {
	sample, err := fs.ReadFile(sandbox.SampleStore(), ProjectFile)
	require.NoError(t, err)
	for _, file := range []string{string(sample), `{"retrieval": {"enabled": true}}`} {
		c := filesHolding(t, "", file).Load()
		assert.Empty(t, c.Warnings)
		assert.NotContains(t, strings.Join(c.Remarks, "\n"), "unknown key")
	}
}

func TestIgnoredKeyIsReportedOnlyIfItWasChanged(t *testing.T) {
	c := filesHolding(t, "", `{"memory_root": ".claude/memory", "auto_commit": true}`).Load()
	assert.Equal(t, []string{"memory-config.json: auto_commit is ignored: daybook never commits"}, c.Remarks)
	for name, value := range map[string]string{"auto_commit": "true", "categories.tech_debt.folder": `"tech-debt"`} {
		setting, err := c.Get(name)
		require.NoError(t, err)
		assert.Equal(t, value, string(setting.Value))
	}
}

func TestBadValueNamesItsKeyAndTheDefault(t *testing.T) {
	for _, value := range []string{"5.5", "true", "0", "-1", `"7"`, "1e99", "[]"} {
		c := filesHolding(t, "", `{"categories": {"session_summary": {"max_retained": `+value+`, "retention_days": 7.0}}}`).Load()
		assert.Equal(t, []string{"memory-config.json: categories.session_summary.max_retained " +
			"should be a whole number of at least 1, not " + value + "; using 5"}, c.Warnings)
		summaries := c.Categories[events.CategorySessionSummary]
		assert.Equal(t, []int{5, 7}, []int{summaries.MaxRetained, summaries.RetentionDays})
	}
}

func TestProjectCannotSwitchOnWhatTheUserSwitchedOff(t *testing.T) {
	c := filesHolding(t,
		`{"retrieval": {"enabled": false, "max_inject": 0}, "max_memories_per_category": 1}`,
		"\uFEFF"+`{"Retrieval": {"enabled": true, "max_inject": 9}, "max_memories_per_category": 2}`).Load()
	assert.False(t, c.Retrieval.Enabled)
	assert.Zero(t, c.Retrieval.MaxInject)
	assert.Equal(t, 2, c.MaxPerCategory)
	assert.Len(t, c.Remarks, 2)
}

func TestUnreadableFileIsNeverOverwritten(t *testing.T) {
	for _, file := range []string{`{"retrieval": `, `{"retrieval": 5}`, `[]`} {
		f := filesHolding(t, "", file)
		assert.True(t, f.Load().Unreadable, file)
		_, err := f.Set(ScopeProject, "retrieval.max_inject", "1")
		require.ErrorContains(t, err, ProjectFile)
	}
}

func TestSetChangesOneKey(t *testing.T) {
	f := filesHolding(t, `{"retrieval": {"max_inject": 2}}`, `{"note": "mine", "retrieval": {"enabled": true}}`)
	for _, c := range []struct {
		value, inForce string
		source         Scope
		file           string
	}{
		{"7", "7", ScopeProject, `{"note": "mine", "retrieval": {"enabled": true, "max_inject": 7}}`},
		{"null", "2", ScopeUser, `{"note": "mine", "retrieval": {"enabled": true}}`},
	} {
		setting, err := f.Set(ScopeProject, "Retrieval.Max_Inject", c.value)
		require.NoError(t, err)
		assert.Equal(t, Setting{Key: "retrieval.max_inject", Value: []byte(c.inForce), Source: c.source}, setting)
		file, err := os.ReadFile(f.Path(ScopeProject))
		require.NoError(t, err)
		assert.JSONEq(t, c.file, string(file))
	}
	_, err := f.Set(ScopeProject, "retrieval.max_inject", "21")
	require.ErrorContains(t, err, "should be a whole number from 0 to 20")
}
