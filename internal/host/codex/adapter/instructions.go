package adapter

import (
	"path/filepath"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/project"
)

// projectLimit is how many bytes of a project's instructions the client gives the model by default.
const projectLimit = 32 << 10

// Instructions returns the files that Codex CLI itself gives the model, in a session that starts in p.Launch: the
// user's, and one for each folder from the top of the worktree down.
func (Codex) Instructions(p project.Project, login host.Login) (loaded []host.Instruction) {
	if own, ok := instructionIn(codex.HomeOf(login), projectLimit); ok {
		loaded = append(loaded, own)
	}
	below, err := filepath.Rel(p.Worktree, p.Launch)
	if err != nil || !filepath.IsLocal(below) {
		return loaded
	}
	dir, room := p.Worktree, projectLimit
	for name := range strings.SplitSeq(strings.TrimSuffix("./"+filepath.ToSlash(below), "/."), "/") {
		dir = filepath.Join(dir, name)
		if next, ok := instructionIn(dir, room); ok {
			loaded, room = append(loaded, next), room-len(next.Text)
		}
	}
	return loaded
}

// instructionIn returns up to limit bytes of the file that counts in a folder.
func instructionIn(dir string, limit int) (host.Instruction, bool) {
	for _, name := range []string{"AGENTS.override.md", "AGENTS.md"} {
		if file := host.ReadInstruction(filepath.Join(dir, name)); file.Path != "" {
			file.Text = file.Text[:min(len(file.Text), limit)]
			return file, file.Text != ""
		}
	}
	return host.Instruction{}, false
}
