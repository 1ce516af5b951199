//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/internal/host/claude/hookapi"
	"daybook/internal/testing/mockapi"
)

// sandboxBash turns on the sandbox of the client's Bash tool.
func (h *host) sandboxBash() {
	h.t.Helper()
	if runtime.GOOS == "linux" {
		if out, err := exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "socat", "-V").CombinedOutput(); err != nil {
			h.t.Skipf("the client's sandbox needs bubblewrap, socat and namespaces: %v %s", err, out)
		}
		h.Link("bwrap", "socat")
	}
	h.Link("bash", "env")
	h.Env = append(h.Env, "SHELL="+filepath.Join(h.Bin, "bash"))
	h.Write(".claude/settings.json", `{"sandbox": {"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false}}`)
}

func TestSlashCommandsWorkInTheSandboxWithoutPermission(t *testing.T) {
	h := newHost(t)
	h.AddSampleStore()
	h.Run("daybook", "install")
	h.sandboxBash()

	h.api.Once(mainLoop,
		mockapi.Use("Bash", `{"command":"daybook status"}`), mockapi.Use("Bash", `{"command":"daybook list"}`), mockapi.Say("Done."))
	s := h.ask("try the shell", "--allowedTools", "Bash")
	assert.Contains(t, s.seen, "this needs the service: unix sockets are blocked here", "so the sandbox is on")
	assert.Contains(t, s.seen, "warning: memory is read-only here")

	const id = `{"id":"` + rateMemory + `","reason":"No longer used"}`
	for _, c := range []struct{ prompt, tool, arguments, want string }{
		{"/daybook:status", "status", `{}`, h.Path(".git/daybook")},
		{"/daybook:save", "save", `{"category":"decision","text":"Use SQLite for the cache"}`, `"status":"created"`},
		{"/daybook:search", "search", `{"query":"sqlite cache"}`, `"id":"use-sqlite-for-the-cache"`},
		{"/daybook:retire", "retire", `{"id":"use-sqlite-for-the-cache"}`, `"status":"retired"`},
		{"/daybook:archive", "archive", id, `"status":"archived"`},
		{"/daybook:restore", "unarchive", id, `"status":"unarchived"`},
		{"/daybook:audit", "audit", `{"actor":"agent:claude"}`, "No longer used"},
		{"/daybook:config", "configure", `{"key":"retrieval.max_inject","value":"2"}`, `"key":"retrieval.max_inject","value":2`},
		{"/daybook:gc", "gc", `{"dry_run":true}`, `"waiting":`},
	} {
		h.api.Once(mainLoop, mockapi.Use(hookapi.ToolPrefix+c.tool, c.arguments), mockapi.Say("Done."))
		s := h.ask(c.prompt)
		assert.Contains(t, s.seen, "`"+hookapi.ToolPrefix+c.tool+"`", "%s names its tool", c.prompt)
		assert.Contains(t, s.seen, c.want, c.prompt)
		if c.tool == "archive" {
			assert.Equal(t, []string{"memory.archived"}, h.doneBy("agent:claude", s))
		}
	}

	h.api.Once(mainLoop, mockapi.Use("Skill", `{"skill":"daybook:remember"}`),
		mockapi.Use(hookapi.ToolPrefix+"save", `{"category":"constraint","text":"Pallets weigh at most 900 kg"}`),
		mockapi.Use(hookapi.ToolPrefix+"configure", `{"key":"retrieval.max_inject","value":"1"}`), mockapi.Say("Done."))
	s = h.ask("remember the weight of a pallet")
	assert.Contains(t, s.seen, "This project's memory is daybook")
	assert.Contains(t, h.doneBy("agent:claude", s), "memory.created")
	assert.Equal(t, "2\n", h.Run("daybook", "config", "get", "retrieval.max_inject"), "outside /daybook:config, that needs permission")
}
