package events

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// An Instant is a time in milliseconds since the Unix epoch.
type Instant int64

// At returns t as an Instant.
func At(t time.Time) Instant { return Instant(t.UnixMilli()) }

// Time returns the instant in UTC.
func (i Instant) Time() time.Time { return time.UnixMilli(int64(i)).UTC() }

// String returns the instant in RFC 3339 form, with milliseconds.
func (i Instant) String() string { return i.Time().Format("2006-01-02T15:04:05.000Z") }

// stamp returns the instant in the form that records store.
func (i Instant) stamp() string { return formatTime(i.Time()) }

// formatTime keeps milliseconds, because a key derives from created_at. Without them, two memories that two
// devices gave one id in the same second would be taken for one.
func formatTime(t time.Time) string {
	if ns := t.Nanosecond(); ns > 0 && ns%int(time.Millisecond) == 0 {
		return At(t).String()
	}
	return t.UTC().Format(time.RFC3339Nano)
}

var errTime = errors.New("should be a time such as 2026-03-01T09:30:00Z, with the year first or the month in words")

// ParseTime reads a date or time in any common spelling that leaves no doubt about day and month.
// One without a zone is in loc.
func ParseTime(s string, loc *time.Location) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t, nil
	}
	s = strings.ToUpper(strings.TrimSpace(s))
	dates := []string{"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2, 2006", "January 2, 2006", "Mon, 2 Jan 2006"}
	clocks := []string{"", "T15:04:05", " 15:04:05", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM", "T150405"}
	zones := []string{"", "Z07:00", "Z0700", " Z07:00", " Z0700", " UTC", " GMT"}
	for _, date := range dates {
		for _, clock := range clocks {
			for _, zone := range zones {
				in := loc
				if zone != "" {
					in = time.UTC
				}
				if t, err := time.ParseInLocation(date+clock+zone, s, in); err == nil {
					return t, nil
				}
			}
		}
	}
	return time.Time{}, errTime
}

// timestamp holds a time in its standard spelling. claude-memory never checked these, so one that
// cannot be read is kept as it is.
func timestamp(p *string) value {
	return custom{
		should: "a time",
		visit:  text{p}.texts,
		set: func(raw json.RawMessage) error {
			if err := (text{p}).parse(raw); err != nil || *p == "" {
				return err
			}
			if t, err := ParseTime(*p, time.UTC); err == nil {
				*p = formatTime(t)
			}
			return nil
		},
	}
}

// instant reads a parsed record's time, or returns fallback if it is absent or unreadable.
func instant(stamp string, fallback Instant) Instant {
	if t, err := time.Parse(time.RFC3339, stamp); err == nil {
		return At(t)
	}
	return fallback
}

// CheckTimes names each of the record's times that is given but cannot be read.
func (r *Record) CheckTimes() error {
	check := func(name, stamp string) error {
		if _, err := time.Parse(time.RFC3339, stamp); err != nil && stamp != "" {
			return within(name, errTime)
		}
		return nil
	}
	return errors.Join(check("created_at", r.CreatedAt), check("updated_at", r.UpdatedAt),
		check("retired_at", r.RetiredAt), check("archived_at", r.ArchivedAt))
}
