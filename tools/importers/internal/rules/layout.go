package rules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The tools whose files are read. Each is also the tag of what comes from it.
const (
	cursor   = "cursor"
	cline    = "cline"
	bank     = "memory-bank"
	copilot  = "copilot"
	windsurf = "windsurf"
	agents   = "instructions"
)

// A layout is one place in which a tool keeps rules.
type layout struct {
	tool string
	// place is the path of a file, or of a folder if extensions is set, from the folder that the rules are for.
	place      string
	extensions []string
	// optional is set where a file applies only when it is asked for, unless its front matter says otherwise.
	optional bool
}

var layouts = []layout{
	{tool: cursor, place: ".cursorrules"},
	{tool: cursor, place: ".cursor/rules", extensions: []string{".mdc", ".md"}, optional: true},
	{tool: cline, place: ".clinerules"},
	{tool: cline, place: ".clinerules", extensions: []string{".md", ".txt"}},
	{tool: bank, place: "memory-bank", extensions: []string{".md"}},
	{tool: copilot, place: ".github/copilot-instructions.md"},
	{tool: copilot, place: ".github/instructions", extensions: []string{".md"}, optional: true},
	{tool: windsurf, place: ".windsurfrules"},
	{tool: windsurf, place: ".windsurf/rules", extensions: []string{".md"}, optional: true},
	{tool: agents, place: ".claude/rules", extensions: []string{".md"}},
	{tool: agents, place: ".claude/claude.md"},
	{tool: agents, place: "claude.md"},
	{tool: agents, place: "claude.local.md"},
	{tool: agents, place: "agents.md"},
}

// Extensions are those of the files in a folder of rules.
var Extensions = []string{".mdc", ".md", ".txt"}

// bankFiles are the files by which a memory bank is known.
var bankFiles = []string{"projectbrief.md", "productcontext.md", "systempatterns.md", "techcontext.md", "activecontext.md"}

// A Place is where a file of rules stands.
type Place struct {
	layout
	Path string // of the file or folder that the tool looks for
	Base string // the folder that the rules are for
}

// PlaceOf returns the place of a file, and false if no tool reads rules from it.
func PlaceOf(file string) (Place, bool) {
	names := strings.Split(filepath.ToSlash(file), "/")
	for _, l := range layouts {
		size := strings.Count(l.place, "/") + 1
		for end := len(names); end >= size; end-- {
			if strings.EqualFold(strings.Join(names[end-size:end], "/"), l.place) && l.holds(names[end:]) {
				base := strings.Join(append(slices.Clone(names[:end-size]), ""), "/")
				return Place{l, strings.Join(names[:end], "/"), base}, true
			}
		}
	}
	return Place{}, false
}

// holds reports whether a path below the layout's place is a file of rules. The empty path is the place itself.
func (l layout) holds(names []string) bool {
	switch {
	case len(names) == 0 || l.extensions == nil:
		return len(names) == 0 && l.extensions == nil
	case l.tool == bank && len(names) > 1, l.tool == cline && (names[0] == "workflows" || names[0] == "hooks"):
		return false
	}
	name := strings.ToLower(names[len(names)-1])
	return name != "readme.md" && slices.Contains(l.extensions, path.Ext(name))
}

// Kind returns what a report calls the place's source.
func (p Place) Kind() string {
	if p.tool == bank || p.tool == agents {
		return p.tool
	}
	return p.tool + "-rules"
}

// OnRequest reports whether the place is one that coding agents read by themselves, such as CLAUDE.md.
func (p Place) OnRequest() bool { return p.tool == agents }

// Confirms reports whether a file shows that its place is what the name suggests. Any project may have a
// folder called memory-bank.
func (p Place) Confirms(file string) bool {
	return p.tool != bank || slices.Contains(bankFiles, strings.ToLower(path.Base(file)))
}

// Places returns the paths, from a project's top, at which tools look for rules.
func Places() (paths []string) {
	for _, l := range layouts {
		if l.tool != agents {
			paths = append(paths, l.place)
		}
	}
	return slices.Compact(paths)
}

// IsFolder reports whether a folder is a place for rules, lies in one, or is the tool's folder around one.
func IsFolder(dir string) bool {
	_, within := PlaceOf(filepath.Join(dir, "any.md"))
	return within || slices.Contains([]string{".cursor", ".github", ".windsurf"}, filepath.Base(dir))
}
