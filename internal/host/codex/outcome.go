package codex

import (
	"bytes"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"daybook/internal/host"
)

// An Execution is what a transcript says of a shell command that has ended.
type Execution struct {
	Words    []string `json:"command"`
	Dir      string   `json:"cwd"` // a file URL
	Output   string   `json:"aggregated_output"`
	ExitCode int      `json:"exit_code"`
	// Parts is what Codex CLI takes each part of the command to do.
	Parts []struct {
		Type string `json:"type"`
		Path string `json:"path"`
	} `json:"parsed_cmd"`
}

// addOutcome says whether a shell command failed and, if not, which files it read. A hook is told neither, but
// the client has put both into the transcript by then.
func addOutcome(e *host.Event) {
	x, found := findExecution(e.Transcript, e.Tool.Call)
	switch {
	case !found:
	case x.ExitCode != 0 && strings.TrimSpace(x.Output) != "":
		e.Kind, e.Tool.Error = host.ToolFailure, x.Output
	case x.ExitCode == 0:
		setFiles(&e.Tool, x.dir(), x.filesRead())
	}
	e.Tool.Command = "" // The rules about it came before it ran.
}

func (x *Execution) filesRead() (files []string) {
	for _, part := range x.Parts {
		if part.Type == "read" {
			files = append(files, part.Path)
		}
	}
	return files
}

func (x *Execution) dir() string {
	u, err := url.Parse(x.Dir)
	if err != nil || u.Scheme != "file" {
		return x.Dir
	}
	if drive := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(drive) != "" {
		return drive
	}
	return u.Path
}

// findExecution looks for a call near the end of a transcript, and further back only if its output is long.
func findExecution(transcript, call string) (x Execution, found bool) {
	mark := []byte(`"type":"CommandExecution","id":"` + call + `"`)
	for _, size := range []int64{64 << 10, 4 << 20} {
		end := host.Tail(transcript, size)
		if i := bytes.LastIndex(end, mark); i > 0 {
			return x, json.NewDecoder(bytes.NewReader(end[i-len("{"):])).Decode(&x) == nil
		}
	}
	return x, false
}
