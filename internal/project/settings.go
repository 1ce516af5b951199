package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// settings are what daybook uses of git's configuration.
type settings struct {
	UserName   string `json:"user_name"`
	AuthorName string `json:"author_name"`
	Origin     string `json:"origin"` // only the hash, since a remote's address may hold a password
}

// AuthorName returns the name that git would put on a commit here, or "" if none is configured.
func (p Project) AuthorName() string {
	if name := os.Getenv("GIT_AUTHOR_NAME"); name != "" {
		return name
	}
	s := p.settings()
	return cmp.Or(s.AuthorName, s.UserName)
}

// set takes in one setting. The weakest come first, and own marks those of the repository.
func (s *settings) set(key, value string, own bool) {
	switch {
	case key == "user.name":
		s.UserName = value
	case key == "author.name":
		s.AuthorName = value
	case own && s.Origin == "" && strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url"):
		s.Origin = originOf(value)
	}
}

func (p Project) settings() settings {
	sources := p.configFiles()
	if p.git.exists() {
		sources = append(sources, p.git.headSources()...) // an includeIf may name a branch
	}
	s, err := cached(p, "git-settings", sources, p.askSettings)
	if err != nil {
		return p.readSettings()
	}
	return s
}

// configFiles returns the usual places of git's configuration, the weakest first.
func (p Project) configFiles() []string {
	files := []string{cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	} else {
		files = append(files, filepath.Join(xdg("XDG_CONFIG_HOME", p.home, ".config"), "git", "config"), filepath.Join(p.home, ".gitconfig"))
	}
	if p.git.exists() {
		files = append(files, filepath.Join(p.git.common, "config"), filepath.Join(p.git.dir, "config.worktree"))
	}
	return files
}

// askSettings also returns the files that git read, or would include if they existed.
func (p Project) askSettings() (s settings, files []string, err error) {
	out, err := p.askGit("config", "--list", "--null", "--show-scope", "--show-origin")
	if err != nil {
		return s, nil, err
	}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		scope, origin := fields[0], fields[1]
		key, value, _ := strings.Cut(fields[2], "\n")
		s.set(key, value, scope == "local")
		file, inFile := strings.CutPrefix(origin, "file:")
		if inFile {
			file = absolute(p.Worktree, file)
			files = append(files, file)
		}
		if key == "include.path" || strings.HasPrefix(key, "includeif.") {
			if rest, ok := strings.CutPrefix(value, "~/"); ok {
				value = filepath.Join(p.home, rest)
			}
			files = append(files, absolute(filepath.Dir(file), value))
		}
	}
	slices.Sort(files)
	usual := p.configFiles()
	return s, slices.DeleteFunc(slices.Compact(files), func(file string) bool { return slices.Contains(usual, file) }), nil
}

// readSettings stands in where git is missing or fails. It follows no include.
func (p Project) readSettings() (s settings) {
	for _, path := range p.configFiles() {
		for key, value := range configEntries(readRegular(path)) {
			s.set(key, value, filepath.Dir(path) == p.git.common)
		}
	}
	return s
}
