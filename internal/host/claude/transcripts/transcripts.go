// Package transcripts knows the files in which Claude Code records its sessions and subagents: where
// they are, and what their lines mean.
package transcripts

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/host/claude"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

// Format is the transcript.Format of Claude Code.
type Format struct{}

// inserted marks what the client, a hook or a forger put into someone's message.
var inserted = secrets.NewTag(transcript.RecallTags + `|system-reminder|ide_selection|ide_opened_file`)

// Said returns a message of the person or the assistant as an entry has it.
func (Format) Said(text string) string {
	return strings.TrimSpace(inserted.Replace(transcript.Public(text), ""))
}

// Dir returns the folder in which Claude Code keeps the sessions that were launched in p's root.
func Dir(p project.Project) string {
	return filepath.Join(claude.ConfigDir(), "projects", folderName(p.Root))
}

// Locate returns where the transcript that was at path is now. When a session enters or leaves a worktree, Claude Code
// moves its transcript to the folder of that directory. One that is nowhere keeps its path.
func (Format) Locate(path string) string {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return path
	}
	base := filepath.Dir(filepath.Dir(path))
	if filepath.Base(base) != "projects" {
		return path
	}
	folders, _ := os.ReadDir(base)
	for _, folder := range folders {
		moved := filepath.Join(base, folder.Name(), filepath.Base(path))
		if _, err := os.Stat(moved); err == nil {
			return moved
		}
	}
	return path
}

// List returns the transcripts of a project, newest first. Claude Code names their folder after the launch
// directory, and two directories can get the same name, so each transcript's own directory is checked.
func List(ctx context.Context, p project.Project) (paths []string) {
	base, own := filepath.Split(Dir(p))
	changed := map[string]int64{}
	folders, _ := os.ReadDir(base)
	for _, folder := range folders {
		files, _ := os.ReadDir(filepath.Join(base, folder.Name()))
		for _, file := range files {
			path := filepath.Join(base, folder.Name(), file.Name())
			info, err := file.Info()
			if err != nil || filepath.Ext(path) != ".jsonl" {
				continue
			}
			ours := folder.Name() == own
			if dir := launchDir(ctx, path); dir != "" {
				if other, err := project.Find(dir); err == nil {
					ours = other.Root == p.Root
				}
			}
			if ours {
				paths, changed[path] = append(paths, path), info.ModTime().UnixNano()
			}
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(changed[b], changed[a]) })
	return paths
}

// launchDir returns the directory in which a transcript's session began, or "".
func launchDir(ctx context.Context, path string) (dir string) {
	_, _ = transcript.Read(ctx, Format{}, path, 0, transcript.End, func(e transcript.Entry) bool { dir = e.Cwd; return false })
	return dir
}
