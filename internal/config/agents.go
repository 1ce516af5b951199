package config

import (
	"encoding/json"
	"slices"

	"daybook/events"
)

// Agents is the settings of the agent tracker.
type Agents struct {
	Pipeline []string // the agents that a session should get through, in order
	Roster   []string // the only agents that may be recorded by hand; any, if it is empty

	// RosterInvalid is set if a file has a roster that had to be skipped.
	RosterInvalid bool
}

func (c *Config) agentsKeys() []key {
	roster := agentNames("agents.roster", &c.Agents.Roster)
	store := roster.store
	roster.store = func(raw json.RawMessage) error {
		err := store(raw)
		c.Agents.RosterInvalid = c.Agents.RosterInvalid || err != nil
		return err
	}
	roster.allow = func(before, _ string, _ bool) bool { return before == "[]" } // the user's roster stands
	return []key{agentNames("agents.pipeline", &c.Agents.Pipeline), roster}
}

func agentNames(name string, p *[]string) key {
	return define(name, p, []string{}, `a list of different agent names, such as ["planner", "reviewer"]`, func(names *[]string) bool {
		for i, agent := range *names {
			if events.CheckAgentName(agent) != nil || slices.Contains((*names)[:i], agent) {
				return false
			}
		}
		return true
	})
}
