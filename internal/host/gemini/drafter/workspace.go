package drafter

import (
	"io/fs"
	"os"
	"path/filepath"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/lib/durable"
)

// settings are laid over the user's, whose login they leave alone. No option switches hooks or tools off.
const settings = `{
  "hooksConfig": {"enabled": false},
  "tools": {"core": [], "discoveryCommand": ""},
  "skills": {"enabled": false},
  "ide": {"enabled": false},
  "context": {"includeDirectoryTree": false},
  "experimental": {"enableAgents": false, "autoMemory": false},
  "general": {"maxAttempts": 2, "checkpointing": {"enabled": false}},
  "telemetry": {"logPrompts": false},
  "modelConfigs": {"customOverrides": [
    {"match": {"overrideScope": "core"}, "modelConfig": {"generateContentConfig": {"responseMimeType": "application/json"}}}
  ]}
}
`

// prepareWorkspace returns the folder in which the client runs. It is always the same, since the client keeps a
// record of each folder that it has been in.
func prepareWorkspace() (dir string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(cache, "daybook", "daybook-drafter")
	file := gemini.ProjectSettingsFile(dir)
	if host.ReadText(file) == settings {
		return dir, nil
	}
	return dir, durable.WriteFile(file, []byte(settings), 0o600)
}

// removeSession deletes the transcript of a call, which the client cannot be kept from saving.
func removeSession(login host.Login, session string) {
	home := gemini.HomeOf(login)
	names, _ := fs.Glob(os.DirFS(home), "tmp/*/chats/session-*-"+session[:8]+".jsonl")
	folders, _ := fs.Glob(os.DirFS(home), "tmp/*/"+session)
	for _, name := range append(names, folders...) {
		_ = os.RemoveAll(filepath.Join(home, name)) // At worst it stays, as any session does.
	}
}
