package state

import (
	"slices"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/lib/period"
)

// forGood are the ways to write that a constraint does not expire.
var forGood = []string{"", "-", "never", "no", "none", "null", "n/a", "permanent", "indefinite", "indefinitely", events.Unstated}

// Expiry returns when a constraint stops holding: at the time in its "expires", or at the end of the day, month,
// quarter or year there. It returns the zero time for a record that does not expire. So it does for a value that
// is no date, with an error that says what is wrong.
func Expiry(r *events.Record, loc *time.Location) (time.Time, error) {
	c, ok := r.Content.(*events.Constraint)
	if !ok || c.Expires == nil || slices.Contains(forGood, strings.ToLower(strings.TrimSpace(*c.Expires))) {
		return time.Time{}, nil
	}
	end, err := period.End(*c.Expires, loc)
	if err != nil && strings.Contains(*c.Expires, ":") {
		if exact, notTime := events.ParseTime(*c.Expires, loc); notTime == nil {
			return exact, nil
		}
	}
	return end, err
}

// Expired reports whether r is a constraint whose expiry has passed, in the zone of now.
func Expired(r *events.Record, now time.Time) bool {
	end, _ := Expiry(r, now.Location())
	return !end.IsZero() && !now.Before(end)
}
