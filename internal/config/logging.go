package config

// Logging is the settings of the activity log.
type Logging struct {
	RetentionDays int // 0 keeps entries until the log is full
}

func (c *Config) loggingKeys() []key {
	const why = `daybook writes no log files into the project; see "daybook audit"`
	return []key{
		ignored("logging.enabled", `false`, why),
		ignored("logging.level", `"info"`, why),
		whole("logging.retention_days", &c.Logging.RetentionDays, 14, 0, maxDays),
	}
}
