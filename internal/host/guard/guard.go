// Package guard decides which of an agent's tool calls daybook stops, and which it lets through without
// asking the user. It needs no service and links little, so that daybook-hook can decide by itself.
//
// The only permission that it ever grants is for daybook's own MCP tools.
package guard

import (
	"fmt"

	"daybook/internal/host"
	"daybook/internal/lib/plain"
	"daybook/internal/project"
)

// Changes reports whether a file tool is about to change files.
func Changes(e *host.Event) bool {
	return e.Kind == host.BeforeTool && e.Tool.Kind == host.WriteFile && len(e.Tool.Files()) > 0
}

// Target returns the first file that a tool is about to change and may not, with its area. If there is none, that is Elsewhere.
func Target(p project.Project, e *host.Event) (string, Area) {
	if !Changes(e) {
		return "", Elsewhere
	}
	for _, file := range e.Tool.Files() {
		path := Abs(e.Cwd, file)
		if area := Locate(p, path); area != Elsewhere {
			return path, area
		}
	}
	return "", Elsewhere
}

// Decide returns the verdict on a file tool or on one of daybook's MCP tools. The reply is empty if there
// is none.
func Decide(p project.Project, h host.Profile, e *host.Event) host.Reply {
	if (e.Kind == host.BeforeTool || e.Kind == host.Permission) && e.Tool.Kind == host.MemoryTool {
		return host.Reply{Decision: host.Allow}
	}
	path, area := Target(p, e)
	return area.Deny(h, path)
}

// Deny returns the denial of a write to path, which is in a. The reply is empty for Elsewhere.
func (a Area) Deny(h host.Profile, path string) host.Reply {
	instead := "To change a memory, use the save, update, retire and restore tools of daybook's MCP server, " +
		"such as " + h.ToolPrefix + "update, or the daybook commands of the same names."
	var why string
	switch a {
	case Elsewhere:
		return host.Reply{}
	case Views:
		why = "is written by daybook from its journal. " + instead + " Reading it is fine, and so is writing memory-config.json or notes under other names."
	case Journal:
		why = "belongs to daybook's journal or its backups, which only daybook writes. " + instead
	case Settings:
		why = `holds the user's own daybook settings. Ask them to run "daybook config set --user" in a terminal of their own.`
	}
	return host.Denial(fmt.Sprintf("%s %s", plain.Clip(plain.Line(path), 300), why))
}
