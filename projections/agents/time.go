package agents

import (
	"encoding/json"
	"time"

	"daybook/events"
)

// A Time is an events.Instant that JSON spells in RFC 3339. Zero is a time that is not known.
type Time events.Instant

// In returns the time in a zone.
func (t Time) In(loc *time.Location) time.Time { return events.Instant(t).Time().In(loc) }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) { return json.Marshal(events.Instant(t).String()) }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Time) UnmarshalJSON(data []byte) error {
	var parsed time.Time
	err := parsed.UnmarshalJSON(data)
	*t = Time(events.At(parsed))
	return err
}

// since returns how long after earlier t is. A clock that was set back gives zero.
func (t Time) since(earlier Time) time.Duration {
	return time.Duration(max(0, t-earlier)) * time.Millisecond
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
