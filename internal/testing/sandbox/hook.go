package sandbox

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/stretchr/testify/require"

	"daybook/internal/host/claude/hookapi"
)

// HookSlack is the variable that extends the hook's deadlines, so that a busy machine fails no test.
const HookSlack = "DAYBOOK_PATIENCE=2m"

// Hook sends an event to the real daybook-hook, with HookSlack, and returns what it printed.
// An empty Cwd stands for the project.
func (s *Sandbox) Hook(in hookapi.Input) (out hookapi.Output) {
	s.t.Helper()
	if in.Cwd == "" {
		in.Cwd = s.Project
	}
	payload, err := json.Marshal(in)
	require.NoError(s.t, err)
	cmd := s.Command("daybook-hook")
	cmd.Stdin, cmd.Env = bytes.NewReader(payload), append(slices.Clone(s.Env), HookSlack)
	printed, err := cmd.Output()
	require.NoError(s.t, err)
	if len(printed) > 0 {
		require.NoError(s.t, json.Unmarshal(printed, &out), string(printed))
	}
	return out
}
