package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/internal/project"
	"daybook/projections/views"
)

// Operations on the service and the store as a whole.
const (
	Report rpc.Op[None, Status]            = "status"
	Wait   rpc.Op[None, WaitResult]        = "wait"
	Replay rpc.Op[ReplayRequest, Replayed] = "replay"
)

// Status is how a project's memory is doing.
type Status struct {
	Project   string           `json:"project"`
	Enabled   bool             `json:"enabled"`
	Journal   JournalStatus    `json:"journal"`
	Service   ServiceStatus    `json:"service"`
	Counts    Counts           `json:"counts"`
	Consumers []ConsumerStatus `json:"consumers"`
	Capture   CaptureStatus    `json:"capture"`
	Cues      CueStatus        `json:"cues"`
	Meaning   MeaningStatus    `json:"meaning"`
	Sync      TeamStatus       `json:"sync"`
	Git       BranchStatus     `json:"git"` // the client adds it, from Branch
	Drift     []views.Problem  `json:"drift"`
	Index     string           `json:"index"`      // its name in the memory folder
	SetAside  []views.Problem  `json:"set_aside"`  // files that were moved out of a view's way, and are still there
	LeftAlone []views.Problem  `json:"left_alone"` // people's own files that are named like views
	Warnings  []string         `json:"warnings"`

	// Secrets is the result of FindSecrets. That reads the whole journal, so only the doctor adds it.
	Secrets []StoredSecret `json:"-"`
}

// AddLocal adds what only the client can see from p. Its service may have another home.
func (s *Status) AddLocal(p project.Project) {
	s.Enabled = p.Enabled()
	if warning := p.StrayWarning(); warning != "" {
		s.Warnings = append(s.Warnings, warning)
	}
}

// JournalStatus says where the journal is and how long.
type JournalStatus struct {
	Dir    string `json:"dir"`
	Seq    uint64 `json:"seq"`
	Head   string `json:"head"`
	Backup string `json:"backup"`
}

// ServiceStatus identifies the running service.
type ServiceStatus struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

// Counts are numbers of memories. Cleaned ones are among the retired.
type Counts struct {
	Active     int                     `json:"active"`
	Retired    int                     `json:"retired"`
	Archived   int                     `json:"archived"`
	Cleaned    int                     `json:"cleaned"`
	Categories map[events.Category]int `json:"categories"` // active ones
}

// ConsumerStatus is how many events wait for a consumer, and its last error.
type ConsumerStatus struct {
	Name  string `json:"name"`
	Lag   int    `json:"lag"`
	Error string `json:"error"`
}

// CaptureStatus counts the captures that have not completed.
type CaptureStatus struct {
	Pending int    `json:"pending"`
	Failed  int    `json:"failed"`
	Held    int    `json:"held"` // drafts
	Mode    string `json:"mode"`
	Error   string `json:"error,omitempty"` // of the latest failure
	// Waiting says why a capture has no login that it may use, and what the user can do.
	Waiting string `json:"waiting,omitempty"`

	// Today's spend in all of the user's projects, and its caps.
	Calls      int     `json:"calls"`
	USD        float64 `json:"cost_usd"`
	DailyCalls int     `json:"daily_calls"`
	DailyUSD   float64 `json:"daily_usd"`
}

// CueStatus counts the memories that should have cues for what they say, and lack them.
type CueStatus struct {
	Missing int    `json:"missing"`
	Reason  string `json:"reason,omitempty"` // why none are being written
	Error   string `json:"error,omitempty"`  // of the latest call that failed or fell short
}

// WaitResult is the result of Wait.
type WaitResult struct {
	Seq      uint64          `json:"seq"`
	SetAside []views.Problem `json:"set_aside"` // as in Status
	Reverted []views.Problem `json:"reverted"`  // files that went back from an edit which their memory keeps
}

// A ReplayRequest rebuilds the projections or, with Check, only compares them with a rebuild.
type ReplayRequest struct {
	Check bool `json:"check,omitempty"`
}

// Replayed is the result of Replay.
type Replayed struct {
	Events   uint64          `json:"events"`
	Memories int             `json:"memories"`
	Drift    []views.Problem `json:"drift"` // what Check found
}
