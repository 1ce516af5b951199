package config

import "daybook/events"

func (c *Config) captureKeys() []key {
	const why = "memories are only saved on request"
	keys := []key{
		ignored("triage.enabled", `true`, why),
		ignored("triage.max_messages", `50`, why),
		ignored("triage.parallel.enabled", `true`, why),
		ignored("triage.parallel.verification_enabled", `false`, why),
		ignored("triage.parallel.verification_model", `"sonnet"`, why),
		ignored("triage.parallel.default_model", `"haiku"`, why),
	}
	for _, name := range events.Categories() {
		keys = append(keys,
			ignored("categories."+string(name)+".auto_capture", `true`, why),
			ignored("categories."+string(name)+".description", `""`, why),
			ignored("triage.thresholds."+string(name), `0.4`, why),
			ignored("triage.parallel.category_models."+string(name), `"haiku"`, why),
		)
	}
	return keys
}
