//go:build !sandbox

package clock

import "time"

func now() time.Time { return time.Now() }

func slack() time.Duration { return 0 }
