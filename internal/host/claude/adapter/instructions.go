package adapter

import (
	"daybook/internal/host"
	"daybook/internal/host/claude/instructions"
	"daybook/internal/project"
)

// Instructions returns the files that Claude Code itself gives the model, in a session that starts in p.Launch.
func (Claude) Instructions(p project.Project, login host.Login) []host.Instruction {
	return instructions.Of(p, login).Loaded()
}

// AutoMemory returns the folder of Claude Code's own memory of a project.
func (c Claude) AutoMemory(p project.Project) string {
	return instructions.Of(p, c.LoginAt(p.Launch)).AutoMemory
}
