// Package transcripts knows the files in which Gemini CLI records its sessions: where they are, and what their lines mean.
package transcripts

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"daybook/internal/host"
	"daybook/internal/host/gemini"
	"daybook/internal/project"
	"daybook/internal/secrets"
	"daybook/internal/transcript"
)

// Format is the transcript.Format of Gemini CLI.
type Format struct{}

// inserted marks what the client, a hook or a forger put into someone's message.
var inserted = secrets.NewTag(transcript.RecallTags + `|hook_context|session_context|state_snapshot`)

// bracketedTag matches a tag around recalled memories as the model is given it, and so as it may be repeated or pasted.
var bracketedTag = regexp.MustCompile(`⟦(/?(?:` + transcript.RecallTags + `)\b[^⟧]*)⟧`)

// Said returns a message of the person or the assistant as an entry has it.
func (Format) Said(text string) string {
	text = bracketedTag.ReplaceAllString(text, "<$1>")
	return strings.TrimSpace(inserted.Replace(transcript.Public(text), ""))
}

// Locate returns file, since the client moves no transcript.
func (Format) Locate(file string) string { return file }

// ReadSubagent returns nothing, since the client tells hooks of no subagent.
func (Format) ReadSubagent(*host.Event) host.SubagentWork { return host.SubagentWork{} }

// List returns the transcripts of a project's sessions, newest first. The client has a folder for each directory
// in which it was started.
func (Format) List(ctx context.Context, p project.Project) (files []string) {
	changed := map[string]time.Time{}
	folders, _ := os.ReadDir(filepath.Join(gemini.Home(), "tmp"))
	for _, folder := range folders {
		dir := filepath.Join(gemini.Home(), "tmp", folder.Name())
		if ctx.Err() != nil || !belongsTo(dir, p) {
			continue
		}
		names, _ := fs.Glob(os.DirFS(dir), "chats/session-*.jsonl")
		for _, name := range names {
			file := filepath.Join(dir, name)
			if info, err := os.Stat(file); err == nil {
				files, changed[file] = append(files, file), info.ModTime()
			}
		}
	}
	slices.SortFunc(files, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return files
}

func belongsTo(dir string, p project.Project) bool {
	launch := strings.TrimSpace(host.ReadText(filepath.Join(dir, ".project_root")))
	if launch == "" {
		return false
	}
	other, err := project.Find(launch)
	return err == nil && other.Root == p.Root
}

// Recognise reports whether Gemini CLI wrote a file, and returns the id of its session.
func (Format) Recognise(file string) (session string, ok bool) {
	if _, err := transcript.Size(file); err != nil {
		return "", false
	}
	f, err := os.Open(file)
	if err != nil {
		return "", false
	}
	defer f.Close()
	first, _ := bufio.NewReader(io.LimitReader(f, 1<<20)).ReadBytes('\n')
	var header struct{ SessionID, ProjectHash string }
	if json.Unmarshal(bytes.TrimPrefix(first, []byte("\uFEFF")), &header) != nil || header.ProjectHash == "" {
		return "", false
	}
	return header.SessionID, header.SessionID != ""
}
