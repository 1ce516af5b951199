//go:build !sandbox

package clock

import "time"

func offset() time.Duration { return 0 }

func patience() time.Duration { return 0 }
