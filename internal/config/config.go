// Package config reads daybook's settings: the defaults, then the user's file, then the project's,
// which has claude-memory's keys.
//
// Loading never fails. A bad value gives a warning that names its key, and is skipped. A repository
// is untrusted, so each key says how far a project's file may change it.
package config

import (
	"encoding/json"

	"daybook/events"
)

// Config is the settings in force. It is read-only once loaded.
type Config struct {
	Categories      map[events.Category]*Category
	MaxPerCategory  int // only warns
	GracePeriodDays int
	Retrieval       Retrieval
	Capture         Capture
	Model           Model
	Logging         Logging
	Agents          Agents
	Share           Share

	// Warnings name bad values and unreadable files.
	Warnings []string
	// Remarks name keys that were set but have no effect: they are unknown, ignored, or not the project's to
	// set.
	Remarks []string
	// Unreadable is set if a whole file had to be skipped, so the limits here may be tighter than meant.
	Unreadable bool

	sources map[string]Scope
	ignored map[string]json.RawMessage // the values given to keys that have no effect
}

// Category is the settings of one category. A limit of 0 is no limit.
type Category struct {
	Enabled       bool
	MaxRetained   int
	RetentionDays int

	AutoCapture bool
	Description string  // of what belongs here, for the drafter
	Threshold   float64 // of triage
}

// Default returns the settings of a project without configuration.
func Default() *Config {
	c := &Config{Categories: map[events.Category]*Category{}, sources: map[string]Scope{}, ignored: map[string]json.RawMessage{}}
	for _, category := range events.Categories() {
		c.Categories[category] = new(Category)
	}
	for _, k := range c.keys() {
		k.reset()
	}
	return c
}

// keys binds every key to its field in c. Each area of the product lists its own.
func (c *Config) keys() []key {
	var keys []key
	for _, area := range []func() []key{c.storeKeys, c.retrievalKeys, c.captureKeys, c.loggingKeys, c.agentsKeys, c.shareKeys} {
		keys = append(keys, area()...)
	}
	return keys
}
