package state

import "daybook/projections/agents"

// Agents returns the index of the latest agent runs, which only Apply may change.
func (s *State) Agents() *agents.Index { return &s.facts.Agents }
