// Package adapter puts together the parts of the Copilot CLI adapter that the service uses. They stand apart from
// package copilot so that daybook-hook does not link them.
package adapter

import (
	"daybook/internal/host/copilot"
	"daybook/internal/host/copilot/drafter"
	"daybook/internal/host/copilot/install"
	"daybook/internal/host/copilot/transcripts"
)

// Copilot is Copilot CLI, as the service sees it.
type Copilot struct {
	copilot.Host
	transcripts.Format
	drafter.Drafter
	install.Installer
}
