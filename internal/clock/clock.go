// Package clock is the one source of the date for everything that is stored or compared with stored
// times. Deadlines and durations use package time directly.
package clock

import "time"

// Now returns the current time.
func Now() time.Time { return time.Now().Add(offset()) }
