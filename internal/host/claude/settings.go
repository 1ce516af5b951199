package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/host"
	"daybook/internal/project"
)

const configVariable = "CLAUDE_CONFIG_DIR"

// ConfigDir returns the folder in which Claude Code keeps the user's settings and transcripts.
func ConfigDir() string { return configDir(os.Environ()) }

func configDir(l host.Login) string {
	home, _ := os.UserHomeDir() // finding the project took one
	return cmp.Or(l.Get(configVariable), filepath.Join(home, ".claude"))
}

// settings is what a file of the client's settings says about the login.
type settings struct {
	source string // the file, for people

	KeyHelper string            `json:"apiKeyHelper"`
	AWSHelper string            `json:"awsCredentialExport"`
	Variables map[string]string `json:"env"`
}

func readSettings(path string) settings {
	s := settings{source: path}
	readJSON(path, &s)
	return s
}

// readJSON fills v with what it can. The client, too, does without a file that is missing or is not JSON.
func readJSON[T any](path string, v *T) {
	const largest = 32 << 20
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
		data, _ := os.ReadFile(path)
		_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), v)
	}
}

// projectSettings returns the settings that apply to a client started in a folder. Local ones also apply from the
// top of the repository.
func projectSettings(launch string) []settings {
	p, err := project.Find(launch)
	if err != nil {
		return nil
	}
	found := []settings{readSettings(filepath.Join(p.Launch, ".claude", "settings.json"))}
	for _, dir := range slices.Compact([]string{p.Launch, p.Worktree, p.Root}) {
		found = append(found, readSettings(filepath.Join(dir, ".claude", "settings.local.json")))
	}
	return found
}

// flagSettings returns the settings that a client was given with --settings, as JSON or as a file.
func flagSettings(arguments []string, launch string) (found []settings) {
	const flag = "--settings"
	for i, argument := range arguments {
		value, given := strings.CutPrefix(argument, flag+"=")
		if i > 0 && arguments[i-1] == flag {
			value, given = argument, true
		}
		s := settings{source: flag}
		switch {
		case !given:
		case json.Valid([]byte(value)):
			_ = json.Unmarshal([]byte(value), &s) // a field of another type stays empty
			found = append(found, s)
		case filepath.IsAbs(value):
			found = append(found, readSettings(value))
		default:
			found = append(found, readSettings(filepath.Join(launch, value)))
		}
	}
	return found
}

// hiddenBySettings describes a setting that chooses the account and that a drafter would not get, or returns "".
// A drafter gets the user's own settings, but runs no command that a project names.
func hiddenBySettings(l host.Login, all []settings) string {
	user := readSettings(filepath.Join(configDir(l), "settings.json"))
	for _, s := range all {
		var variables []string
		for name, value := range s.Variables {
			if value != user.Variables[name] {
				variables = append(variables, name+"="+value)
			}
		}
		slices.Sort(variables)
		switch {
		case s.KeyHelper != "" && s.KeyHelper != user.KeyHelper:
			return "the login comes from the apiKeyHelper in " + s.source + ", and a drafter runs only one in your user settings"
		case s.AWSHelper != "" && s.AWSHelper != user.AWSHelper:
			return "the login comes from the awsCredentialExport in " + s.source + ", and a drafter runs only one in your user settings"
		}
		if why := hiddenVariable(l, variables); why != "" {
			return why
		}
	}
	return ""
}

// withoutDeclinedKey drops an API key that the user has told the client not to use. An interactive session
// then has the stored login, but a drafter would take the key.
func withoutDeclinedKey(l host.Login) host.Login {
	const name, remembered = "ANTHROPIC_API_KEY", 20 // the client keeps a key's last characters
	key := l.Get(name)
	if key == "" {
		return l
	}
	var state struct {
		Keys struct {
			Rejected []string `json:"rejected"`
		} `json:"customApiKeyResponses"`
	}
	home, _ := os.UserHomeDir() // finding the project took one
	readJSON(filepath.Join(cmp.Or(l.Get(configVariable), home), ".claude.json"), &state)
	if !slices.Contains(state.Keys.Rejected, key[max(0, len(key)-remembered):]) {
		return l
	}
	return slices.DeleteFunc(l, func(variable string) bool { return variable == name+"="+key })
}
