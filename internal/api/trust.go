package api

import (
	"daybook/events"
	"daybook/internal/api/rpc"
	"daybook/projections/views"
)

// Operations on the journal's copies.
const (
	Verify  rpc.Op[VerifyRequest, Verified]   = "verify"
	Backup  rpc.Op[BackupRequest, Backed]     = "backup"
	Recover rpc.Op[RecoverRequest, Recovered] = "recover"
	Erase   rpc.Op[EraseRequest, Erased]      = "erase"

	FindSecrets rpc.Op[None, []StoredSecret] = "find-secrets"
)

// A VerifyRequest checks the journal and its views.
type VerifyRequest struct {
	Caller  Caller `json:"caller"`
	Head    string `json:"head,omitempty"` // a hash that the journal must have had
	Repair  bool   `json:"repair,omitempty"`
	Salvage bool   `json:"salvage,omitempty"`
}

// Verified is the result of Verify.
type Verified struct {
	OK       bool            `json:"ok"`
	Seq      uint64          `json:"seq"`
	Head     string          `json:"head"`
	Faults   []Fault         `json:"faults"`
	Drift    []views.Problem `json:"drift"`
	HeadSeq  *uint64         `json:"head_seq,omitempty"`  // where the hash asked about stands, if anywhere
	Repaired string          `json:"repaired,omitempty"`  // when the journal was last opened
	ReadOnly string          `json:"read_only,omitempty"` // why it takes no writes
}

// A Fault is what is wrong with one copy of the journal. It mirrors journal.Fault, so that a client does
// not link the journal's server.
type Fault struct {
	Copy    string `json:"copy"`
	Seq     uint64 `json:"seq"`     // the first bad event
	Problem string `json:"problem"` // with that event
	Events  int    `json:"events"`  // how many are bad
}

// A BackupRequest writes the journal to a file.
type BackupRequest struct {
	Path string `json:"path"` // absolute
}

// Backed is the result of Backup.
type Backed struct {
	Path string `json:"path"`
	Seq  uint64 `json:"seq"`
	Head string `json:"head"`
}

// A RecoverRequest adds a backup's events to the journal.
type RecoverRequest struct {
	Caller  Caller `json:"caller"`
	Path    string `json:"path"` // absolute
	Replace bool   `json:"replace,omitempty"`
	Salvage bool   `json:"salvage,omitempty"`
}

// Recovered is the result of Recover.
type Recovered struct {
	Changed bool   `json:"changed"` // false if the journal had every event already
	Seq     uint64 `json:"seq"`
	Head    string `json:"head"`
}

// An EraseRequest erases the memory or the event called ID or, with Cleaned, every cleaned memory.
// The answer says that it is committed; the next request is answered once the text is gone.
type EraseRequest struct {
	Caller  Caller `json:"caller"`
	ID      string `json:"id,omitempty"`
	Cleaned bool   `json:"cleaned,omitempty"`
	DryRun  bool   `json:"dry_run,omitempty"`
}

// Erased is the result of Erase.
type Erased struct {
	Memories  []string `json:"memories"`
	Events    int      `json:"events"`    // that lose their bodies
	Mentions  []string `json:"mentions"`  // other memories that name what was erased
	Unreached []string `json:"unreached"` // other backups, and files that may still hold the text
}

// A StoredSecret is a memory or an event that has to be erased, because it holds a secret under today's rules.
type StoredSecret struct {
	Memory  string      `json:"memory"`  // its category/id, or empty if the event is no part of a memory
	Current bool        `json:"current"` // the memory's present text or cues hold it
	Active  bool        `json:"active"`  // the memory is neither retired nor archived
	Event   string      `json:"event"`   // the first that holds it
	Type    events.Type `json:"type"`    // of that event
	Rules   []string    `json:"rules"`
}
