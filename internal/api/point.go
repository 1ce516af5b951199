package api

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/events"
)

// A Point is a place in the journal: a sequence number, or else a time.
type Point struct {
	Seq  uint64         `json:"seq,omitempty"`
	Time events.Instant `json:"time,omitempty"`
}

// Edge says which end of a day a bare date stands for.
type Edge bool

// "Since the 3rd" and "until the 3rd" both include the 3rd.
const (
	StartOfDay Edge = false
	EndOfDay   Edge = true
)

// ParsePoint reads a sequence number, a date or time in now's zone, a day such as yesterday or Tuesday, or an age
// such as 90m, 2d or 3w.
// The empty string is the zero Point.
func ParsePoint(text string, now time.Time, edge Edge) (Point, error) {
	if text == "" {
		return Point{}, nil
	}
	if seq, err := strconv.ParseUint(text, 10, 64); err == nil {
		if seq == 0 {
			return Point{Time: 1}, nil // before every event
		}
		return Point{Seq: seq}, nil
	}
	if age, ok := parseAge(strings.ToLower(text)); ok {
		return Point{Time: events.At(now.Add(-age))}, nil
	}
	t, err := parseTime(text, now)
	if err != nil {
		return Point{}, fmt.Errorf("%q should be a sequence number, %s", text, timeForms)
	}
	if edge == EndOfDay && !strings.Contains(text, ":") && t.Hour() == 0 {
		t = t.AddDate(0, 0, 1).Add(-time.Millisecond)
	}
	return Point{Time: max(1, events.At(t))}, nil // the zero Point would stand for now
}

const timeForms = "a date or time such as 2026-03-01 or 2026-03-01T09:30, a day such as yesterday or Tuesday, or an age such as 2d"

// parseTime reads a date or time, or the name of a day. A weekday is the latest such day, and with "last" before it
// is never today.
func parseTime(text string, now time.Time) (time.Time, error) {
	name, last := strings.CutPrefix(strings.Join(strings.Fields(strings.ToLower(text)), " "), "last ")
	for ago := range 8 {
		day := time.Date(now.Year(), now.Month(), now.Day()-ago, 0, 0, 0, 0, now.Location())
		isWeekday := len(name) >= len("tue") && strings.HasPrefix(strings.ToLower(day.Weekday().String()), name)
		if isWeekday && (ago > 0 || !last) || name == "today" || name == "yesterday" && ago == 1 {
			return day, nil
		}
	}
	return events.ParseTime(text, now.Location())
}

// parseAge reads an age, which may be spelled out: 2d, 2 days or 2 days ago.
func parseAge(text string) (time.Duration, bool) {
	words := strings.Fields(strings.TrimSuffix(text, " ago"))
	if len(words) == 2 && slices.Contains([]string{"minute", "hour", "day", "week"}, strings.TrimSuffix(words[1], "s")) {
		text = words[0] + words[1][:1]
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			n, err := strconv.ParseUint(number, 10, 13)
			return time.Duration(int(n)*days) * 24 * time.Hour, err == nil
		}
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}
