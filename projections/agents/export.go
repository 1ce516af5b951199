package agents

import (
	"fmt"
	"time"
	"unicode"
	"unicode/utf16"

	"daybook/internal/lib/jsondoc"
)

// The older tracker's spellings of a session's name and of a time, which has no zone.
const (
	stampLayout = "20060102-150405"
	timeLayout  = "2006-01-02T15:04:05.000000"
)

type sessionFile struct {
	Stamp   string    `json:"session_id"`
	Session string    `json:"claude_session_id"`
	Started string    `json:"started"`
	Issue   *int      `json:"github_issue"`
	Agents  []fileRun `json:"agents"`
}

type fileRun struct {
	Agent       string   `json:"agent"`
	Status      string   `json:"status"`
	StartedAt   string   `json:"started_at,omitempty"`
	Message     string   `json:"message"`
	CompletedAt string   `json:"completed_at,omitempty"`
	FailedAt    string   `json:"failed_at,omitempty"`
	Seconds     *int     `json:"duration_seconds,omitempty"`
	Tools       []string `json:"tools_used,omitempty"`
	Error       string   `json:"error,omitempty"`
}

// Export returns a session and its runs as the session file of autonomous-dev's agent tracker, with
// that file's name. Its times are in loc. It knows no interrupted runs, so those have failed.
func Export(s Session, runs []Run, loc *time.Location) (name string, data []byte, err error) {
	formatTime := func(t Time) string {
		if t == 0 {
			return ""
		}
		return t.In(loc).Format(timeLayout)
	}
	file := sessionFile{Stamp: s.StartedAt.In(loc).Format(stampLayout), Session: s.ID, Started: formatTime(s.StartedAt), Agents: []fileRun{}}
	if s.Issue != 0 {
		file.Issue = &s.Issue
	}
	for _, run := range runs {
		r := fileRun{Agent: run.Agent, Status: string(run.Status), StartedAt: formatTime(run.StartedAt), Message: run.Message, Tools: run.Tools}
		switch run.Status {
		case Completed:
			r.CompletedAt = formatTime(run.EndedAt)
		case Failed:
			r.FailedAt, r.Error = formatTime(run.EndedAt), run.Message
		case Interrupted:
			r.Status, r.FailedAt, r.Error = string(Failed), formatTime(run.EndedAt), "interrupted: its session ended first"
		default:
			r.Status = "started"
		}
		if r.Message == "" {
			r.Message = run.Task
		}
		if run.StartedAt != 0 && run.EndedAt != 0 {
			r.Seconds = new(int(run.Seconds))
		}
		file.Agents = append(file.Agents, r)
	}
	data, err = jsondoc.Format(file)
	return file.Stamp + "-pipeline.json", escapeToASCII(data), err
}

func escapeToASCII(json []byte) []byte {
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(string(json))) {
		if unit < unicode.MaxASCII {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return ascii
}
