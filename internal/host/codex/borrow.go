package codex

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
)

// Sent reports whether Codex CLI has called a hook of the Claude Code plugin, which it can install too. Only the
// name of the transcript tells the two hosts' payloads apart.
func (Host) Sent(payload []byte) bool {
	_, value, _ := bytes.Cut(payload, []byte(`"transcript_path":`))
	if bytes.HasPrefix(value, []byte("null")) { // a session that is not saved
		return bytes.Contains(payload, []byte(`"permission_mode":`))
	}
	path, _, _ := bytes.Cut(bytes.TrimLeft(value, `" `), []byte(`"`))
	return strings.HasPrefix(filepath.Base(string(path)), "rollout-")
}

// hasOwnHooks reports whether daybook is installed for Codex CLI itself, so that the plugin's hooks would double it.
func hasOwnHooks() bool {
	hooks, _ := os.ReadFile(HooksFile())
	return bytes.Contains(hooks, []byte("daybook-hook")) && bytes.Contains(hooks, []byte("--host "+Program))
}
