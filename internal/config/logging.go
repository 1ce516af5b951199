package config

func (c *Config) loggingKeys() []key {
	const why = `daybook writes no log files into the project; see "daybook audit"`
	return []key{
		ignored("logging.enabled", `false`, why),
		ignored("logging.level", `"info"`, why),
		ignored("logging.retention_days", `14`, why),
	}
}
