package instructions

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"daybook/internal/host"
	"daybook/internal/host/claude/transcripts"
	"daybook/internal/project"
)

// A Setup is how Claude Code is configured for a project.
type Setup struct {
	// AutoMemory is the folder of the built-in memory, whether or not that exists or is switched on.
	AutoMemory string

	project      project.Project
	home, config string
	autoMemoryOn bool
	excludes     []string // globs of the files that are not loaded
}

// settings is the part of a settings file that bears on what is loaded.
type settings struct {
	AutoMemoryEnabled   *bool
	AutoMemoryDirectory string
	ClaudeMdExcludes    []string
	Env                 struct {
		NoAutoMemory string `json:"CLAUDE_CODE_DISABLE_AUTO_MEMORY"`
	}
}

// Of reads the setup of a session that starts in p.Launch with a login's variables.
func Of(p project.Project, login host.Login) Setup {
	s := Setup{project: p, autoMemoryOn: true}
	s.home, _ = os.UserHomeDir() // finding the project took one
	s.config = filepath.Join(s.home, ".claude")
	var disabled string
	for _, variable := range login {
		switch name, value, _ := strings.Cut(variable, "="); {
		case name == "CLAUDE_CONFIG_DIR" && value != "":
			s.config = value
		case name == "CLAUDE_CODE_DISABLE_AUTO_MEMORY":
			disabled = value
		}
	}
	s.AutoMemory = filepath.Join(s.config, "projects", filepath.Base(transcripts.Dir(p)), "memory")

	shared := filepath.Join(p.Launch, ".claude", "settings.json")
	for _, path := range []string{filepath.Join(s.config, "settings.json"), shared, filepath.Join(p.Launch, ".claude", "settings.local.json")} {
		var file settings
		_ = json.Unmarshal([]byte(readText(path)), &file) // a file that is missing or faulty sets nothing
		s.excludes = append(s.excludes, file.ClaudeMdExcludes...)
		if file.AutoMemoryEnabled != nil {
			s.autoMemoryOn = *file.AutoMemoryEnabled
		}
		if file.Env.NoAutoMemory != "" {
			disabled = file.Env.NoAutoMemory
		}
		// A repository must not point daybook at any folder of the user's.
		if dir := s.expand(file.AutoMemoryDirectory); filepath.IsAbs(dir) && path != shared {
			s.AutoMemory = dir
		}
	}
	s.autoMemoryOn = s.autoMemoryOn && disabled != "1" && disabled != "true"
	return s
}

func (s Setup) expand(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(s.home, rest)
	}
	return path
}
