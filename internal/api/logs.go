package api

import (
	"daybook/internal/activity/logs"
	"daybook/internal/api/rpc"
)

// Logs reads the activity log.
const Logs rpc.Op[LogsRequest, LogsPage] = "logs"

// A LogsRequest asks for the next lines of the activity log. At the debug level, they name their memories.
type LogsRequest struct {
	Filter logs.Filter `json:"filter"`
	After  uint64      `json:"after,omitempty"`
	Last   int         `json:"last,omitempty"` // only so many, from the end
	Wait   bool        `json:"wait,omitempty"` // for a while, if there is no line yet
}

// A LogsPage is some lines, and what the next request's After should be.
type LogsPage struct {
	Lines []logs.Line `json:"lines"`
	After uint64      `json:"after"`
	Done  bool        `json:"done"` // nothing more has been recorded yet
}
