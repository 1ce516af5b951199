package main

import (
	"crypto/rand"
	"os/exec"

	"daybook/internal/host"
	claude "daybook/internal/host/claude/sample"
	codex "daybook/internal/host/codex/sample"
	copilot "daybook/internal/host/copilot/sample"
	gemini "daybook/internal/host/gemini/sample"
)

// hosts has the program of each host, and how that host spells an event.
var hosts = []struct {
	program string
	payload func(host.Event) (input []byte, event string)
}{
	{"claude", claude.Payload},
	{"codex", codex.Payload},
	{"copilot", copilot.Payload},
	{"gemini", gemini.Payload},
}

// hostPrompts returns the prompt hook of each host, on the same store.
func (s *store) hostPrompts() (cases []benchCase) {
	for _, h := range hosts {
		cases = append(cases, benchCase{name: "prompt hook, " + h.program, expect: ".json", next: func() (*exec.Cmd, error) {
			input, event := h.payload(host.Event{Kind: host.Prompt, Session: rand.Text(), Cwd: s.Root, Prompt: s.newPrompt()})
			return s.command(input, "daybook-hook", "--host", h.program, "--event", event), nil
		}})
	}
	return cases
}
