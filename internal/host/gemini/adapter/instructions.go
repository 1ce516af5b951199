package adapter

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/host/setup"
	"daybook/internal/project"
)

// Instructions returns the files that Gemini CLI itself gives the model, in a session that starts in p.Launch: the
// user's, and those from that folder up to the top of the worktree. What they import is left out.
func (Gemini) Instructions(p project.Project, login host.Login) (loaded []host.Instruction) {
	dirs := []string{gemini.HomeOf(login), p.Launch}
	for dir := p.Launch; len(dir) > len(p.Worktree) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	names := append(otherNames(gemini.ProjectSettingsFile(p.Launch), filepath.Join(dirs[0], "settings.json")), "GEMINI.md")
	for _, dir := range dirs {
		for _, name := range names {
			file := host.ReadInstruction(filepath.Join(dir, name))
			if file.Text != "" && filepath.IsLocal(name) && !slices.Contains(loaded, file) {
				loaded = append(loaded, file)
			}
		}
	}
	return loaded
}

// otherNames returns context.fileName, which is one name or a list, from the first of the files that sets it.
func otherNames(files ...string) (names []string) {
	for _, file := range files {
		if host.ReadText(file) == "" { // A repository can put anything there.
			continue
		}
		settings, err := setup.OpenSettings(file)
		if err != nil {
			continue
		}
		var name string
		value := settings.Get("context", "fileName")
		if json.Unmarshal(value, &name) == nil {
			return []string{name}
		}
		if json.Unmarshal(value, &names) == nil {
			return names
		}
	}
	return nil
}
