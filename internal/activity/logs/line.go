// Package logs presents the activity log as claude-memory's log lines, and projects it into that
// tool's files. A line says no more than its entry, so no file holds a prompt, a title or content.
package logs

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/activity"
)

// A Level is how much a line matters.
type Level string

// A filter for one level admits those after it too.
const (
	Debug   Level = "debug"
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// AtLeast reports whether l matters as much as other. Every level is at least the empty one.
func (l Level) AtLeast(other Level) bool {
	order := []Level{Debug, Info, Warning, Error}
	return slices.Index(order, l) >= slices.Index(order, other)
}

func levelOf(e *activity.Entry) Level {
	switch {
	case e.Error != "":
		return Error
	case strings.HasSuffix(e.Type, "deny"), strings.HasSuffix(e.Type, "fallback"):
		return Warning
	case Family(e.Type) == "hook": // one for each tool call
		return Debug
	}
	return Info
}

const maxResults = 20

// A Line is an entry in version 1 of claude-memory's schema.
type Line struct {
	Schema  int      `json:"schema_version"`
	Time    string   `json:"timestamp"`
	Type    string   `json:"event_type"`
	Level   Level    `json:"level"`
	Hook    string   `json:"hook"`
	Script  string   `json:"script"`
	Session string   `json:"session_id"`
	Millis  *float64 `json:"duration_ms"`
	Data    Data     `json:"data"`
	Error   *Failure `json:"error"`
}

// Data is the part of a line that differs by type.
type Data struct {
	Reason    string             `json:"reason,omitempty"`
	Numbers   map[string]float64 `json:"numbers,omitempty"`
	Results   []Result           `json:"results,omitempty"`
	Truncated bool               `json:"_truncated,omitempty"`
}

// A Result is a memory that a line concerns.
type Result struct {
	Key   string  `json:"key"`
	ID    string  `json:"id,omitempty"` // made from its title, so only shown on request and never stored
	Score float64 `json:"score,omitempty"`
}

// A Failure is the error of a line.
type Failure struct {
	Type    string `json:"error_type"`
	Message string `json:"message"`
}

// Describe returns the line for an entry.
func Describe(e *activity.Entry) Line {
	line := Line{
		Schema: 1, Time: e.Time.String(), Type: e.Type, Level: levelOf(e), Hook: e.Hook, Script: "daybook", Session: e.Session,
		Data: Data{Reason: e.Detail, Numbers: e.Numbers, Truncated: len(e.Memories) > maxResults},
	}
	if e.Millis > 0 {
		line.Millis = new(math.Round(e.Millis*1000) / 1000)
	}
	for _, m := range e.Memories[:min(len(e.Memories), maxResults)] {
		line.Data.Results = append(line.Data.Results, Result{Key: m.Key.String(), Score: m.Score})
	}
	if e.Error != "" {
		line.Error = &Failure{Type: cmp.Or(e.Detail, "error"), Message: e.Error}
	}
	return line
}

var familyPattern = regexp.MustCompile(`^[a-z_]+`)

// Family returns the first part of a type, which is also the name of its folder.
func Family(eventType string) string { return cmp.Or(familyPattern.FindString(eventType), "unknown") }

// A Filter chooses entries. Its zero value chooses all.
type Filter struct {
	Types   []string       `json:"types,omitempty"` // whole types, or their beginnings
	Level   Level          `json:"level,omitempty"`
	Hook    string         `json:"hook,omitempty"`
	Session string         `json:"session,omitempty"`
	Since   events.Instant `json:"since,omitempty"`
	Until   events.Instant `json:"until,omitempty"`
}

// Match reports whether f chooses e.
func (f *Filter) Match(e *activity.Entry) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(e.Type, strings.ToLower(prefix)) }
	return (len(f.Types) == 0 || slices.ContainsFunc(f.Types, begins)) && levelOf(e).AtLeast(f.Level) &&
		(f.Hook == "" || strings.EqualFold(f.Hook, e.Hook)) && (f.Session == "" || f.Session == e.Session) &&
		e.Time >= f.Since && (f.Until == 0 || e.Time <= f.Until)
}
