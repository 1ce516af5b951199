package config

// Logging is the settings of the activity log.
type Logging struct {
	Enabled       bool   // also write it into the project as files
	Level         string // of the least important line in those files
	RetentionDays int    // 0 keeps entries until the log is full, and files for ever
}

func (c *Config) loggingKeys() []key {
	return []key{
		toggle("logging.enabled", &c.Logging.Enabled, false),
		choice("logging.level", &c.Logging.Level, "info", "debug", "warning", "error"),
		whole("logging.retention_days", &c.Logging.RetentionDays, 14, 0, maxDays),
	}
}
