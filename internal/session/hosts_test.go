package session

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/host"
	"daybook/internal/host/dialects"
	"daybook/internal/host/guard"
)

func TestGuardReadsPowerShell(t *testing.T) {
	p, profile := guardedProject(t), dialects.Profile("")
	for command, want := range map[string]string{
		`Set-Content -Value x -Path .claude\memory\index.md`:      "views",
		`"x" | Out-File -Encoding utf8 .\.claude\memory\index.md`: "views",
		`Set-Location .git; remove-item -Recurse daybook`:         "journal",
		`Copy-Item a.json -Destination .claude\memory\decisions\`: "views",
		`$env:CLAUDECODE = $null; daybook erase x`:                "identity",
		`Remove-Item Env:\ClaudeCode; & daybook.exe erase x`:      "identity",
		`Get-Content .claude\memory\index.md | Out-File copy.md`:  "",
		`Set-Content notes.txt .claude\memory\index.md`:           "",
	} {
		got, _ := guardShell(p, profile, readShell(p, profile, &host.Event{Cwd: p.Root, Tool: host.Tool{Name: "PowerShell", Command: command}}))
		assert.Equal(t, want, got, command)
	}
}

func TestGuardKeepsTheMarksOfEveryAgent(t *testing.T) {
	p := guardedProject(t)
	for _, variable := range []string{"CODEX_THREAD_ID", "GEMINI_CLI", "COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "OPENCODE", "CURSOR_AGENT"} {
		got, _ := shellVerdict(p, "unset "+variable+"; daybook erase x")
		assert.Equal(t, "identity", got, variable)
	}
}

func TestGuardSeesEveryFileOfAWrite(t *testing.T) {
	p := guardedProject(t)
	patch := host.Tool{Kind: host.WriteFile, File: "main.go", MoreFiles: []string{"go.mod", ".claude/memory/index.md"}}
	verdict := guard.Decide(p, dialects.Profile(""), &host.Event{Kind: host.BeforeTool, Cwd: p.Root, Tool: patch})
	assert.Contains(t, verdict.Reason, "index.md is written by daybook")
}
