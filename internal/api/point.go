package api

import (
	"fmt"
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

// ParsePoint reads a sequence number, a date or time in now's zone, or an age such as 90m, 2d or 3w.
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
	t, err := events.ParseTime(text, now.Location())
	if err != nil {
		return Point{}, fmt.Errorf("%q should be a sequence number, a date or time such as 2026-03-01 or 2026-03-01T09:30, or an age such as 2d", text)
	}
	if edge == EndOfDay && !strings.Contains(text, ":") && t.Hour() == 0 {
		t = t.AddDate(0, 0, 1).Add(-time.Millisecond)
	}
	return Point{Time: max(1, events.At(t))}, nil // the zero Point would stand for now
}

func parseAge(text string) (time.Duration, bool) {
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			n, err := strconv.ParseUint(number, 10, 13)
			return time.Duration(int(n)*days) * 24 * time.Hour, err == nil
		}
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}
