package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/projections/agents"
	"daybook/projections/report"
)

// Operations of the agent tracker and the health report.
const (
	Agents rpc.Op[AgentsRequest, agents.Summary] = "agents"
	Track  rpc.Op[TrackRequest, Tracked]         = "track"
	Health rpc.Op[HealthRequest, report.Report]  = "health"
)

// An AgentsRequest chooses sessions: the one named, or else the most recently active ones.
type AgentsRequest struct {
	Session string `json:"session,omitempty"`
	Limit   int    `json:"limit,omitempty"` // of sessions; zero for all
}

// A TrackRequest records an agent event by hand, in the session of the caller's actor or else the
// current one.
type TrackRequest struct {
	Caller Caller          `json:"caller"`
	Type   events.Type     `json:"type"`
	Run    events.AgentRun `json:"run"`
	Issue  int             `json:"issue,omitempty"` // for events.AgentLinked, which has no run
}

// Tracked is the result of Track.
type Tracked struct {
	Status  string `json:"status"`       // started, completed, failed or linked
	ID      string `json:"id,omitempty"` // of the run
	Session string `json:"session"`
	Seq     uint64 `json:"seq"`
}

// A HealthRequest asks for the report on the last days, today among them.
type HealthRequest struct {
	Days int `json:"days,omitempty"` // zero for 7
	// Offset is the caller's zone in seconds east of UTC, which says where a day begins.
	Offset int `json:"offset,omitempty"`
}
