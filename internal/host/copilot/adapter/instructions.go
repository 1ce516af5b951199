package adapter

import (
	"os"
	"path/filepath"
	"slices"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
	"daybook/internal/project"
)

// Instructions returns the files that Copilot CLI itself gives the model, in a session that starts in p.Launch: the
// user's, and those of each folder from there up to the top of the worktree.
func (Copilot) Instructions(p project.Project, login host.Login) (loaded []host.Instruction) {
	const largest = 1 << 20
	paths := []string{filepath.Join(copilot.HomeOf(login), "copilot-instructions.md")}
	for dir := p.Launch; ; dir = filepath.Dir(dir) {
		for _, name := range []string{".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
			paths = append(paths, filepath.Join(dir, name))
		}
		if below, _ := filepath.Rel(p.Worktree, dir); below == "." || !filepath.IsLocal(below) {
			break
		}
	}
	for _, path := range paths {
		path, _ = filepath.EvalSymlinks(path)
		info, err := os.Stat(path)
		seen := slices.ContainsFunc(loaded, func(i host.Instruction) bool { return i.Path == path })
		if err != nil || !info.Mode().IsRegular() || info.Size() > largest || seen {
			continue
		}
		if text, _ := os.ReadFile(path); len(text) > 0 {
			loaded = append(loaded, host.Instruction{Path: path, Text: string(text)})
		}
	}
	return loaded
}
