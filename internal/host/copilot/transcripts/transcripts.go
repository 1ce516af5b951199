// Package transcripts knows the files in which Copilot CLI records its sessions: where they are, and what their
// lines mean. A session and its subagents share one file.
package transcripts

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/host/copilot"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

// Format is the transcript.Format of Copilot CLI. The zero Format reads the lines of the main agent.
type Format struct {
	subagent string // the id of the one whose lines are read instead
}

// inserted marks what the client, a hook or a forger put into someone's message.
var inserted = secrets.NewTag(transcript.RecallTags + `|system_reminder|system_notification|current_datetime|skill-context|tagged_files`)

// Said returns a message of the person or the assistant as an entry has it.
func (Format) Said(text string) string {
	return strings.TrimSpace(inserted.Replace(transcript.Public(text), ""))
}

// Locate returns file, since the client moves no transcript.
func (Format) Locate(file string) string { return file }

// List returns the transcripts of a project's sessions, newest first. Those of all projects share a folder.
func (Format) List(ctx context.Context, p project.Project) (files []string) {
	sessions, _ := os.ReadDir(copilot.SessionsDir())
	changed := map[string]time.Time{}
	for _, session := range sessions {
		if ctx.Err() != nil {
			break
		}
		file := filepath.Join(copilot.SessionsDir(), session.Name(), copilot.TranscriptName)
		if info, err := os.Stat(file); err == nil && isSessionOf(file, p) {
			files, changed[file] = append(files, file), info.ModTime()
		}
	}
	slices.SortFunc(files, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return files
}

func isSessionOf(file string, p project.Project) bool {
	start, ok := readStart(file)
	if !ok || start.Data.Context.Cwd == "" {
		return false
	}
	other, err := project.Find(start.Data.Context.Cwd)
	return err == nil && other.Root == p.Root
}

// Recognise reports whether Copilot CLI wrote a file, and returns the id of its session.
func (Format) Recognise(file string) (session string, ok bool) {
	start, ok := readStart(file)
	return start.Data.Session, ok
}

// readStart returns a file's first line, and whether that starts a session.
func readStart(file string) (line, bool) {
	const longest = 1 << 20
	f, _, ok := host.OpenRegular(file)
	if !ok {
		return line{}, false
	}
	defer f.Close()
	data, _ := bufio.NewReader(io.LimitReader(f, longest)).ReadBytes('\n')
	first, ok := decode(bytes.TrimPrefix(data, []byte("\uFEFF")))
	return first, ok && first.Type == "session.start"
}

// ReadSubagent returns what the session's transcript holds of a subagent so far. Its task is known from its start.
func (Format) ReadSubagent(e *host.Event) (w host.SubagentWork) {
	if e.Subagent.ID == "" {
		return w
	}
	_, _ = transcript.Read(context.Background(), Format{e.Subagent.ID}, e.Transcript, 0, transcript.End, func(entry transcript.Entry) bool {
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
