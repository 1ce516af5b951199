// Package transcripts knows the files in which Codex CLI records its sessions and subagents: where they are, and
// what their lines mean.
package transcripts

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/host/codex"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

// Format is the transcript.Format of Codex CLI.
type Format struct{}

// inserted marks what the client, a hook or a forger put into someone's message.
var inserted = secrets.NewTag(transcript.RecallTags +
	`|hook_prompt|environment_context|user_instructions|user_shell_command|subagent_notification|turn_aborted`)

// Said returns a message of the person or the assistant as an entry has it.
func (Format) Said(text string) string {
	return strings.TrimSpace(inserted.Replace(transcript.Public(text), ""))
}

// The folders of transcripts. The first has one below it for each year, month and day.
const (
	sessions = "sessions"
	archive  = "archived_sessions"
)

// Locate returns where the transcript that was at file is now, since archiving a session moves it.
func (Format) Locate(file string) string {
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return file
	}
	archived := filepath.Join(filepath.Dir(file), "../../../..", archive, filepath.Base(file))
	if _, err := os.Stat(archived); err != nil {
		return file
	}
	return archived
}

// List returns the transcripts of a project's sessions, newest first. Those of all projects share their folders.
func (Format) List(ctx context.Context, p project.Project) (files []string) {
	home := os.DirFS(codex.Home())
	current, _ := fs.Glob(home, sessions+"/*/*/*/rollout-*.jsonl")
	archived, _ := fs.Glob(home, archive+"/rollout-*.jsonl")
	changed := map[string]time.Time{}
	for _, name := range slices.Concat(current, archived) {
		if ctx.Err() != nil {
			break
		}
		file := filepath.Join(codex.Home(), name)
		if info, err := os.Stat(file); err == nil && isSessionOf(file, p) {
			files, changed[file] = append(files, file), info.ModTime()
		}
	}
	slices.SortFunc(files, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return files
}

func isSessionOf(file string, p project.Project) bool {
	header, ok := codex.ReadHeader(file)
	if !ok || header.Subagent() || header.Cwd == "" {
		return false
	}
	other, err := project.Find(header.Cwd)
	return err == nil && other.Root == p.Root
}

// Recognise reports whether Codex CLI wrote a file, and returns the id of its session.
func (Format) Recognise(file string) (session string, ok bool) {
	header, ok := codex.ReadHeader(file)
	return header.ID, ok
}

// ReadSubagent returns what a subagent's transcript holds so far.
func (f Format) ReadSubagent(e *host.Event) (w host.SubagentWork) {
	file := cmp.Or(e.Subagent.Transcript, e.Transcript)
	header, _ := codex.ReadHeader(file)
	if !header.Subagent() {
		return w
	}
	_, w.Task = path.Split(header.AgentPath)
	_, _ = transcript.Read(context.Background(), f, file, 0, transcript.End, func(entry transcript.Entry) bool {
		switch {
		case entry.Kind == transcript.Assistant:
			w.Answer = entry.Text
		case entry.Kind == transcript.ToolUse && !slices.Contains(w.Tools, entry.Tool):
			w.Tools = append(w.Tools, entry.Tool)
		}
		return true
	})
	return w
}
