// Package instructions knows which files Claude Code gives the model by itself: CLAUDE.md and its imports,
// the rules in .claude/rules, and the index of the built-in memory.
//
// A repository's file never leads it outside that repository, by an import or by a symlink.
package instructions

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"daybook/internal/host"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/plain"
)

const (
	maxHops                = 4 // of imports
	indexLines, indexChars = 200, 25_000
	// These two are daybook's own bounds.
	maxFiles, maxFileBytes = 500, 256 << 10
)

// patterns are built on first use, since every command pays for what a package does as it loads.
var patterns = sync.OnceValue(func() (p struct{ comment, code, mention *regexp.Regexp }) {
	p.comment = regexp.MustCompile(`(?ms)^<!--.*?-->`)
	p.code = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	p.mention = regexp.MustCompile(`(?:^|\s)@((?:\\ |[^\s#])+)`)
	return p
})

// Loaded returns the files that a session gets, the project's first. Rules that are limited to some paths are
// among them, since the host gives those when they apply.
func (s Setup) Loaded() []host.Instruction {
	l := loader{Setup: s}
	var dirs []string
	for dir := s.project.Launch; !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	l.addInEach(dirs, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
	if len(l.files) == 0 {
		l.addInEach(dirs, "AGENTS.md")
	}
	for _, dir := range dirs {
		l.addRules(filepath.Join(dir, ".claude"))
	}
	l.add(filepath.Join(s.config, "CLAUDE.md"), false, 0)
	l.addRules(s.config)
	if index := filepath.Join(s.AutoMemory, "MEMORY.md"); s.autoMemoryOn {
		lines := strings.SplitAfterN(readText(index), "\n", indexLines+1)
		if text := strings.Join(lines[:min(len(lines), indexLines)], ""); text != "" {
			l.files = append(l.files, host.Instruction{Path: index, Text: plain.Clip(text, indexChars)})
		}
	}
	return l.files
}

type loader struct {
	Setup
	files []host.Instruction
}

func (l *loader) addInEach(dirs []string, names ...string) {
	for _, dir := range dirs {
		for _, name := range names {
			// The user's own file is added later, and does not stand in for a project's.
			if path := filepath.Join(dir, name); path != filepath.Join(l.home, ".claude", "CLAUDE.md") {
				l.add(path, false, 0)
			}
		}
	}
}

func (l *loader) addRules(config string) {
	// The final separator makes the walk follow a symlink that is the folder itself.
	root := filepath.Join(config, "rules") + string(filepath.Separator)
	if resolved, err := filepath.EvalSymlinks(root); err != nil || l.inProject(root) && !l.inProject(resolved) {
		return
	}
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is not loaded
		if filepath.Ext(path) == ".md" {
			l.add(path, false, 0)
		}
		return nil
	})
}

// add adds a file and those that it imports. confined is set if a file of the project has led to it.
func (l *loader) add(path string, confined bool, hops int) {
	resolved, err := filepath.EvalSymlinks(path)
	confined = confined || l.inProject(path)
	known := func(file host.Instruction) bool { return file.Path == resolved }
	excluded := func(glob string) bool { return doublestar.PathMatchUnvalidated(glob, path) }
	switch {
	case err != nil, confined && !l.inProject(resolved), hops > maxHops, len(l.files) == maxFiles:
		return
	case slices.ContainsFunc(l.files, known), slices.ContainsFunc(l.excludes, excluded):
		return
	}
	text := patterns().comment.ReplaceAllString(readText(resolved), "")
	if text == "" {
		return
	}
	l.files = append(l.files, host.Instruction{Path: resolved, Text: text})
	for _, m := range patterns().mention.FindAllStringSubmatch(patterns().code.ReplaceAllString(text, ""), -1) {
		imported := l.expand(strings.TrimRight(strings.ReplaceAll(m[1], `\ `, " "), ".,;:"))
		if !filepath.IsAbs(imported) {
			imported = filepath.Join(filepath.Dir(resolved), imported)
		}
		if filepath.Ext(imported) != ".mdc" { // the host does not take it for text
			l.add(imported, confined, hops+1)
		}
	}
}

func (l *loader) inProject(path string) bool {
	return slices.ContainsFunc([]string{l.project.Worktree, l.project.Root}, func(top string) bool {
		rel, err := filepath.Rel(top, path)
		return err == nil && filepath.IsLocal(rel)
	})
}

// readText returns "" for anything but a text file of a moderate size.
func readText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return ""
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = jsondoc.Text(data)
	}
	if err != nil {
		return ""
	}
	return string(data)
}
