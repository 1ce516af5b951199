// Package clock is the one source of the date for everything that is stored or compared with stored
// times. Deadlines and durations use package time directly.
package clock

import "time"

// Now returns the current time.
func Now() time.Time { return now() }

// Allow returns the time that a hook has for work that should take d. That is d, unless a test has
// asked for slack so that a busy machine cannot fail it.
func Allow(d time.Duration) time.Duration { return d + slack() }
