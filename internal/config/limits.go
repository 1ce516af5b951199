package config

import "daybook/events"

// Loosened returns c with each limit that equals given's made at least as loose as floor's.
func (c *Config) Loosened(given, floor *Config) *Config {
	loose := *c
	loose.Unreadable = c.Unreadable || floor.Unreadable
	if c.GracePeriodDays == given.GracePeriodDays {
		loose.GracePeriodDays = max(c.GracePeriodDays, floor.GracePeriodDays)
	}
	loose.Categories = map[events.Category]*Category{}
	for name, category := range c.Categories {
		own := *category
		if own.MaxRetained == given.Categories[name].MaxRetained {
			own.MaxRetained = looser(own.MaxRetained, floor.Categories[name].MaxRetained)
		}
		if own.RetentionDays == given.Categories[name].RetentionDays {
			own.RetentionDays = looser(own.RetentionDays, floor.Categories[name].RetentionDays)
		}
		loose.Categories[name] = &own
	}
	return &loose
}

// looser returns the looser of two limits, of which 0 is none.
func looser(a, b int) int {
	if a == 0 || b == 0 {
		return 0
	}
	return max(a, b)
}
