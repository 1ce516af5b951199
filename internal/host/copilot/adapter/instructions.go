package adapter

import (
	"path/filepath"
	"slices"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
	"daybook/internal/project"
)

// Instructions returns the files that Copilot CLI itself gives the model, in a session that starts in p.Launch: the
// user's, and those of each folder from there up to the top of the worktree.
func (Copilot) Instructions(p project.Project, login host.Login) (loaded []host.Instruction) {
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
		if file := host.ReadInstruction(path); file.Text != "" && !slices.Contains(loaded, file) {
			loaded = append(loaded, file)
		}
	}
	return loaded
}
