package host

import "slices"

// MemoryTools returns the names of daybook's MCP tools that need no permission. That is all but configure, since
// a setting can turn recall off or make a limit retire memories.
func MemoryTools() []string {
	return []string{
		"search", "list", "get", "save", "update", "retire", "restore", "history",
		"archive", "unarchive", "status", "audit", "gc", "settings", "supersede", "confirm", "keep_both", "review",
	}
}

// NeedsNoPermission reports whether tool is one of MemoryTools.
func NeedsNoPermission(tool string) bool { return slices.Contains(MemoryTools(), tool) }
