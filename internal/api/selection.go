package api

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"daybook/events"
)

// A Selection chooses memories. An empty field chooses all.
type Selection struct {
	Status   events.Status   `json:"status,omitempty"`
	Category events.Category `json:"category,omitempty"`
	Tags     []string        `json:"tags,omitempty"` // all of them
	// Since and Until choose the memories that were saved or updated in that time.
	Since events.Instant `json:"since,omitempty"`
	Until events.Instant `json:"until,omitempty"`
	// OldSummaries takes a session summary that a limit has retired for an active one.
	OldSummaries bool `json:"old_summaries,omitempty"`
}

// Has reports whether m is selected.
func (s Selection) Has(m *events.Memory) bool {
	return s.hasStatus(m) && (s.Category == "" || m.Record.Category == s.Category) && s.hasTags(m.Record) && s.hasTime(m.Record)
}

func (s Selection) hasStatus(m *events.Memory) bool {
	if s.Status == "" || m.Record.Status == s.Status {
		return true
	}
	return s.OldSummaries && m.Record.Category == events.CategorySessionSummary && m.Left.By == events.ActorConsumer
}

func (s Selection) hasTags(r *events.Record) bool {
	for _, wanted := range s.Tags {
		if !slices.ContainsFunc(r.Tags, func(tag string) bool { return strings.EqualFold(tag, wanted) }) {
			return false
		}
	}
	return true
}

// hasTime leaves out changes of status: a summary that a limit retired on Tuesday says nothing about Tuesday.
func (s Selection) hasTime(r *events.Record) bool {
	if s.Since == 0 && s.Until == 0 {
		return true
	}
	within := func(stamp string) bool {
		t, err := events.ParseTime(stamp, time.UTC)
		return err == nil && s.Since <= events.At(t) && (s.Until == 0 || events.At(t) <= s.Until)
	}
	if len(r.Changes) == 0 {
		return within(r.CreatedAt) || within(r.UpdatedAt)
	}
	return within(r.CreatedAt) || slices.ContainsFunc(r.Changes, func(c events.Change) bool { return c.Field != "record_status" && within(c.Date) })
}

// AnyStatus is how a person asks for memories of every status.
const AnyStatus = "all"

// Filters are a Selection as a person or an agent gives it.
type Filters struct {
	Status       string // active unless it is given
	Category     events.Category
	Tags         []string
	Since, Until string
	Sessions     bool // only session summaries, the old ones too
}

// Selection reads the filters. Days and ages count from now, in its zone.
func (f Filters) Selection(now time.Time) (Selection, error) {
	since, sinceErr := parseInstant(f.Since, now, StartOfDay)
	until, untilErr := parseInstant(f.Until, now, EndOfDay)
	if err := cmp.Or(sinceErr, untilErr); err != nil {
		return Selection{}, err
	}
	if until != 0 && since > until {
		return Selection{}, fmt.Errorf("%q is later than %q, so no time lies between them", f.Since, f.Until)
	}
	s := Selection{Category: f.Category, Since: since, Until: until}
	for _, tag := range f.Tags {
		s.Tags = append(s.Tags, events.IndexTag(tag))
	}
	if f.Sessions {
		s.Category = cmp.Or(f.Category, events.CategorySessionSummary)
		if s.Category != events.CategorySessionSummary {
			return Selection{}, errors.New("ask for either sessions or a category")
		}
	}
	switch status := cmp.Or(events.Status(f.Status), events.StatusActive); status {
	case events.StatusActive:
		s.Status, s.OldSummaries = status, f.Sessions || since != 0 || until != 0
	case events.StatusRetired, events.StatusArchived:
		s.Status = status
	case AnyStatus:
	default:
		return Selection{}, errors.New("status should be one of active, retired, archived, all")
	}
	return s, nil
}

func parseInstant(text string, now time.Time, edge Edge) (events.Instant, error) {
	p, err := ParsePoint(text, now, edge)
	if err != nil || p.Seq != 0 {
		return 0, fmt.Errorf("%q should be %s", text, timeForms)
	}
	return p.Time, nil
}
