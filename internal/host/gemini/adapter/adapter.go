// Package adapter puts together the parts of the Gemini CLI adapter that the service uses. They stand apart from
// package gemini so that daybook-hook does not link them.
package adapter

import (
	"daybook/internal/host/gemini"
	"daybook/internal/host/gemini/drafter"
	"daybook/internal/host/gemini/install"
	"daybook/internal/host/gemini/transcripts"
)

// Gemini is Gemini CLI, as the service sees it.
type Gemini struct {
	gemini.Host
	transcripts.Format
	drafter.Drafter
	install.Installer
}
