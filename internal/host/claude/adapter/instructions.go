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
