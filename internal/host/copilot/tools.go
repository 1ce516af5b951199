package copilot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"daybook/internal/host"
)

// Arguments are what daybook reads of the arguments of any tool.
type Arguments struct {
	Command     string `json:"command"`
	Path        string `json:"path"`
	Patch       string `json:"input"`
	Description string `json:"description"`
	AgentType   string `json:"agent_type"`
}

// UnmarshalJSON also takes a bare text, which is how a patch comes. An argument of another type stays empty.
func (a *Arguments) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &a.Patch)
	}
	type members Arguments
	_ = json.Unmarshal(data, (*members)(a)) // It is valid JSON, or this method would not have been called.
	return nil
}

// ToolOf describes a call. Hooks get Claude Code's names for the tools, and transcripts have the client's own.
func ToolOf(name string, a Arguments) host.Tool {
	t := host.Tool{Name: name}
	switch name {
	case "Bash", "bash", "powershell", "read_bash", "read_powershell":
		t.Kind, t.Command = host.Shell, a.Command
	case "Read", "view":
		t.Kind, t.File = host.ReadFile, a.Path
	case "Write", "Edit", "create", "edit", "apply_patch", "str_replace_editor":
		t.Kind, t.File = host.WriteFile, a.Path
		if a.Command == "view" { // The editor of some models reads too.
			t.Kind = host.ReadFile
		}
		for _, file := range host.PatchedFiles(a.Patch) {
			t.AddFile(file)
		}
	case "Agent", "task":
		t.Kind, t.Task, t.SubagentType = host.LaunchSubagent, a.Description, cmp.Or(a.AgentType, "general-purpose")
	}
	for _, prefix := range []string{ToolPrefix, PermissionPrefix} {
		if own, ours := strings.CutPrefix(name, prefix); ours && host.NeedsNoPermission(own) {
			t.Kind, t.Name = host.MemoryTool, own
		}
	}
	return t
}

// ShellFailure returns the output of a command that has exited with another code than 0. The client counts that as
// a success, and gives the code only in a last line such as "<shellId: 0 completed with exit code 1>".
func ShellFailure(result string) (output string, failed bool) {
	start := strings.LastIndex(result, "<shellId: ")
	if start < 0 {
		return "", false
	}
	status, _, _ := strings.Cut(result[start:], ">")
	_, code, exited := strings.Cut(status, " exit code ")
	if !exited || code == "0" {
		return "", false
	}
	return strings.TrimSpace(result[:start]), true
}
