package config

import "daybook/events"

func (c *Config) storeKeys() []key {
	keys := []key{
		whole("max_memories_per_category", &c.MaxPerCategory, 100, 1, unbounded),
		whole("delete.grace_period_days", &c.GracePeriodDays, 30, 0, maxDays),
		ignored("delete.archive_retired", `true`, "a cleaned memory always stays in the journal"),
		ignored("memory_root", `".claude/memory"`, "the views are always in .claude/memory"),
		ignored("auto_commit", `false`, "daybook never commits"),
		ignored("architecture.simplified_flow", `true`, "there is only one way of saving"),
	}
	for _, name := range events.Categories() {
		category, prefix := c.Categories[name], "categories."+string(name)+"."
		retained, days := 0, 0
		if name == events.CategorySessionSummary {
			retained, days = 5, 90
		}
		keys = append(keys,
			toggle(prefix+"enabled", &category.Enabled, true),
			whole(prefix+"max_retained", &category.MaxRetained, retained, 1, unbounded),
			whole(prefix+"retention_days", &category.RetentionDays, days, 0, maxDays),
			ignored(prefix+"folder", `"`+name.Folder()+`"`, "the folders have fixed names"),
		)
	}
	return keys
}
