// Package adapter puts together the parts of the Codex CLI adapter that the service uses. They stand apart from
// package codex so that daybook-hook does not link them.
package adapter

import (
	"daybook/internal/host/codex"
	"daybook/internal/host/codex/drafter"
	"daybook/internal/host/codex/install"
	"daybook/internal/host/codex/transcripts"
)

// Codex is Codex CLI, as the service sees it.
type Codex struct {
	codex.Host
	transcripts.Format
	drafter.Drafter
	install.Installer
}
