package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
)

// Operations on the project's membership of a team.
const (
	Join       rpc.Op[JoinRequest, Synced] = "join"
	Sync       rpc.Op[SyncRequest, Synced] = "sync"
	SyncStatus rpc.Op[None, TeamStatus]    = "sync-status"
	Leave      rpc.Op[Caller, TeamStatus]  = "leave"
)

// A Target is a team's stream, how to reach it, and what to share there. Paths are absolute.
type Target struct {
	URL        string            `json:"url"` // one, or several with commas between
	Team       string            `json:"team"`
	Member     string            `json:"member"`
	Categories []events.Category `json:"categories"`
	Replicas   int               `json:"replicas"`            // of a stream that has to be created
	MaxBytes   int64             `json:"max_bytes,omitempty"` // of such a stream too
	Creds      string            `json:"creds,omitempty"`
	NKey       string            `json:"nkey,omitempty"`
	TokenFile  string            `json:"token_file,omitempty"`
	CA         string            `json:"ca,omitempty"`
}

// A JoinRequest joins a team, or changes the settings of the one that was joined.
type JoinRequest struct {
	Caller Caller `json:"caller"`
	Target Target `json:"target"`
}

// A SyncRequest syncs now. With Full, it compares the whole stream with the whole journal.
type SyncRequest struct {
	Full bool `json:"full,omitempty"`
}

// Synced is what one sync moved, and the status after it.
type Synced struct {
	Pushed int `json:"pushed"`
	Pulled int `json:"pulled"`
	Erased int `json:"erased"` // memories, at a teammate's request
	TeamStatus
}

// TeamStatus is how a project stands to its team. Unless Joined, the rest is empty.
type TeamStatus struct {
	Joined     bool              `json:"joined"`
	URL        string            `json:"url"` // without its password or token
	Team       string            `json:"team"`
	Member     string            `json:"member"`
	Device     string            `json:"device"`
	Categories []events.Category `json:"categories"`
	Connected  bool              `json:"connected"`
	LastSync   string            `json:"last_sync"` // the latest that was complete
	Error      string            `json:"error"`     // why the latest attempt was not
	Unpushed   int               `json:"unpushed"`
	Conflicts  int               `json:"conflicts"`
	Refused    int               `json:"refused"`   // how many were set aside
	SetAside   []SetAside        `json:"set_aside"` // the latest of them
}

// SetAside is a message of the team's stream, or an event in one, that was not taken in.
type SetAside struct {
	Message uint64 `json:"message"` // its sequence number in the team's stream
	Member  string `json:"member"`
	Event   string `json:"event,omitempty"`
	Reason  string `json:"reason"`
}
