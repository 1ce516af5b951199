package main

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/events"
	"daybook/internal/api/client"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/sandbox"
)

func TestPersonalCommandsRunAtOnceAndLeaveNoService(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	const commands = 6
	var all sync.WaitGroup
	for i := range commands {
		all.Go(func() {
			out, err := s.Command("daybook", "save", "--user", "-c", "preference", fmt.Sprint("Rule number ", i)).CombinedOutput()
			assert.NoError(t, err, "%s", out)
		})
	}
	all.Wait()
	assert.False(t, client.Running(filepath.Join(s.Home, ".local/share/daybook/personal/journal")))
	assert.Len(t, sandbox.JSON[[]*events.Record](s, "list", "--user"), commands)
}

func TestErasingAPersonalMemoryLeavesNoCopyInAProject(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t)
	s.Env = append(s.Env, sandbox.HookSlack)
	s.Run("daybook", "config", "set", "logging.enabled", "true")
	s.Run("daybook", "config", "set", "logging.level", "debug")
	s.Run("daybook", "save", "--user", "-c", "preference", "Call the plumber Zanzibar")
	recalled := func(session string) string {
		return fmt.Sprintf("%+v", s.Hook(hookapi.Input{Event: hookapi.UserPromptSubmit, Session: session, Prompt: "call the plumber"}))
	}
	assert.Contains(t, recalled("before"), "Zanzibar")
	s.Run("daybook", "erase", "--user", "call-the-plumber-zanzibar", "--yes")
	assert.NotContains(t, recalled("after"), "Zanzibar")
	s.Run("daybook", "stop")
	assert.Empty(t, s.FilesWith("anzibar"))
}
