// Package adapters lists the hosts for the service and the command line. Package dialects has the same hosts for
// daybook-hook, which must not link all of this.
package adapters

import (
	claude "daybook/internal/host/claude/adapter"
	codex "daybook/internal/host/codex/adapter"
	"daybook/internal/host/contract"
	copilot "daybook/internal/host/copilot/adapter"
	gemini "daybook/internal/host/gemini/adapter"
)

// All returns the adapter of each host. The first is meant where none is named.
func All() contract.Set {
	return contract.Set{
		claude.Claude{},
		codex.Codex{},
		gemini.Gemini{},
		copilot.Copilot{},
	}
}
