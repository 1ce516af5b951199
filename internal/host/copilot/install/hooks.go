package install

import (
	"encoding/json"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
	"daybook/internal/host/setup"
)

// A hook is an entry of the hooks file.
type hook struct {
	Type       string `json:"type"`
	Matcher    string `json:"matcher,omitempty"`
	Bash       string `json:"bash"`
	PowerShell string `json:"powershell"`
	Timeout    int    `json:"timeoutSec"`
}

// hooksFile returns the text of daybook's hooks file.
//
// The client denies a tool if a hook before it fails. So each command succeeds, even if daybook-hook is gone.
func hooksFile(b setup.Build) []byte {
	const workTools = "Bash|Write|Edit|powershell|str_replace_editor"
	entry := func(matcher string, timeout int) []hook {
		return []hook{{
			Type: "command", Matcher: matcher, Timeout: timeout,
			Bash:       copilot.ClientVariable + "=$PPID " + b.HookCommand(copilot.Program) + " || true",
			PowerShell: "try { & '" + strings.ReplaceAll(b.Hook(), "'", "''") + "' --host " + copilot.Program + " } catch {}; exit 0",
		}}
	}
	file := struct {
		Version int                  `json:"version"`
		Hooks   map[host.Kind][]hook `json:"hooks"`
	}{1, map[host.Kind][]hook{
		host.SessionStart:  entry("", 10),
		host.Prompt:        entry("", 30),
		host.BeforeTool:    entry(workTools+"|Agent", 30),
		host.Permission:    entry(copilot.PermissionPrefix+".*", 5),
		host.AfterTool:     entry(workTools+"|Read|read_bash|read_powershell", 5),
		host.ToolFailure:   entry("", 5),
		host.SubagentStart: entry("", 5),
		host.SubagentEnd:   entry("", 5),
		host.TurnEnd:       entry("", 5),
		host.Compaction:    entry("", 5),
		host.SessionEnd:    entry("", 5),
	}}
	text, _ := json.MarshalIndent(file, "", "  ") // Texts and numbers always encode.
	return append(text, '\n')
}
