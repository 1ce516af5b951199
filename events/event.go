package events

import "slices"

// A Type says what happened. Readers skip types that they do not know.
type Type string

// Events that carry a memory's whole resulting record.
const (
	MemoryCreated    Type = "memory.created"
	MemoryUpdated    Type = "memory.updated"
	MemoryRetired    Type = "memory.retired"
	MemoryArchived   Type = "memory.archived"
	MemoryUnarchived Type = "memory.unarchived"
	MemoryRestored   Type = "memory.restored"
	MemoryCleaned    Type = "memory.cleaned"
)

// A proposal, and the answers to one that change no memory.
const (
	MemoryProposed  Type = "memory.proposed"
	MemoryDuplicate Type = "memory.duplicate"
	MemoryHeld      Type = "memory.held"
	MemoryRejected  Type = "memory.rejected"
)

// MemoryReconciled says that a person has dealt with its cause: a revision that lost to a concurrent one.
const MemoryReconciled Type = "memory.reconciled"

// Events about the store itself.
const (
	FileQuarantined Type = "file.quarantined"
	ConfigChanged   Type = "config.changed"
	ConsumerParked  Type = "consumer.parked"
	JournalRepaired Type = "journal.repaired"
	LogsPruned      Type = "logs.pruned"
	JournalLost     Type = "journal.lost" // stands in the place of an event that no copy had intact
	MemoryErased    Type = "memory.erased"
)

var revisionTypes = []Type{
	MemoryCreated, MemoryUpdated, MemoryRetired, MemoryArchived, MemoryUnarchived, MemoryRestored, MemoryCleaned,
}

// Types returns every type that this release writes.
func Types() []Type {
	return slices.Concat(revisionTypes, markTypes, AgentTypes(), []Type{
		MemoryProposed, MemoryDuplicate, MemoryHeld, MemoryRejected, MemoryReconciled, MemoryCued,
		FileQuarantined, ConfigChanged, ConsumerParked, LogsPruned, JournalRepaired, JournalLost, MemoryErased,
		CaptureRequested, CaptureDrafted, CaptureCompleted, CaptureFailed, CaptureCued, InitStarted,
	})
}

// IsRevision reports whether events of this type are revisions of a memory.
func (t Type) IsRevision() bool { return slices.Contains(revisionTypes, t) }

// ActorKind is the sort of party behind an event.
type ActorKind string

// A command that an agent runs in its shell is an agent's, not the user's.
const (
	ActorUser     ActorKind = "user"
	ActorAgent    ActorKind = "agent"
	ActorHook     ActorKind = "hook"
	ActorConsumer ActorKind = "consumer"
	ActorFile     ActorKind = "file"
	ActorImport   ActorKind = "import"
)

// An Actor is who caused an event, as reported by a process of the same OS user.
type Actor struct {
	Kind    ActorKind `json:"kind"`
	Name    string    `json:"name,omitempty"`
	Session string    `json:"session,omitempty"`
	Host    string    `json:"host,omitempty"` // the machine
	// Client is the coding agent that the session runs in, such as codex. It is empty for the first that daybook served.
	Client string `json:"client,omitempty"`
}

func (a Actor) String() string {
	if a.Name == "" {
		return string(a.Kind)
	}
	return string(a.Kind) + ":" + a.Name
}

// An Event is one immutable fact.
type Event struct {
	Seq uint64 `json:"seq"` // its place in this journal, from 1; not part of the event's own bytes
	Envelope
	Body   Body   `json:"body"`
	Erased bool   `json:"erased,omitempty"` // the body is gone
	Via    string `json:"via,omitempty"`    // see Entry.Via
}

// An Envelope is the part of an event that is never erased, so it holds none of a memory's text.
// It is the same on every device.
type Envelope struct {
	Format  int     `json:"format"`
	ID      ID      `json:"id"`
	Type    Type    `json:"type"`
	Time    Instant `json:"time"`
	Actor   Actor   `json:"actor"`
	Device  ID      `json:"device"`
	Lamport uint64  `json:"lamport"`
	Key     Key     `json:"key,omitempty"`    // the memory that it changed or matched
	Parent  ID      `json:"parent,omitempty"` // the revision that it replaced
	Cause   ID      `json:"cause,omitempty"`  // the event that it answers; may be absent on another device
	Digest  Hash    `json:"digest"`           // of the stored body
}

// A Body holds all of an event's text. Which fields are set depends on the type.
type Body struct {
	Salt []byte `json:"salt"` // keeps an erased body from being guessed from its digest

	Record *Record `json:"record,omitempty"`
	File   []byte  `json:"file,omitempty"` // an adopted file's own bytes, if they differ from Record's JSON
	Notes  Notes   `json:"notes,omitempty"`
	Origin Origin  `json:"origin,omitempty"`

	Reason   string    `json:"reason,omitempty"`
	Rule     Rule      `json:"rule,omitempty"`
	CauseSeq uint64    `json:"cause_seq,omitempty"` // where the cause stood on the device that wrote this
	Redacted []string  `json:"redacted,omitempty"`  // the rules that found a secret
	Proposal *Proposal `json:"proposal,omitempty"`
	Similar  []Key     `json:"similar,omitempty"`

	// Wording is that of the record for which the cues of a memory.cued event were written, or which a mark judges.
	Wording Key `json:"wording,omitempty,omitzero"`
	// Other is the other memory of the pair that a mark is about.
	Other Key `json:"other,omitempty,omitzero"`

	// Category is that of the memory which is erased, reconciled, cued or marked. It decides who in a team hears of it.
	Category Category `json:"category,omitempty"`

	Path    string   `json:"path,omitempty"` // of a quarantined file, within the views
	Setting *Setting `json:"setting,omitempty"`
	Capture *Capture `json:"capture,omitempty"`
	Erasure *Erasure `json:"erasure,omitempty"`

	Run   *AgentRun `json:"run,omitempty"`
	Issue int       `json:"issue,omitempty"`
}

// Notes are what is known of a memory that its view has no field for. Every revision repeats them.
type Notes struct {
	Cues    []string `json:"cues,omitempty"`    // requests during which it should be recalled
	Session string   `json:"session,omitempty"` // the session that a summary is about
	Source  string   `json:"source,omitempty"`  // the item that it was imported from

	// NewCues says that Cues were written for the record beside them, and are not repeated from an earlier
	// revision. Only an event has it set, never a Memory.
	NewCues bool `json:"new_cues,omitempty"`
}

// IsZero reports whether there are no notes.
func (n Notes) IsZero() bool { return len(n.Cues) == 0 && n.Session == "" && n.Source == "" }

// An Origin is where a change was asked for.
type Origin struct {
	Author Actor  `json:"author,omitempty"` // who made the proposal that a consumer answered
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	Folder string `json:"folder,omitempty"` // the launch folder, relative to its worktree
	Said   bool   `json:"said,omitempty"`   // its proposal was a rule that the person stated

	// Committed says that the change was adopted from Commit, whose author and subject follow if git knew them.
	Committed    bool   `json:"committed,omitempty"`
	CommitAuthor string `json:"commit_author,omitempty"`
	Subject      string `json:"subject,omitempty"`
}

// IsZero reports whether nothing is known of the origin.
func (o Origin) IsZero() bool { return o == Origin{} }

// IsZero reports whether the actor is absent.
func (a Actor) IsZero() bool { return a == Actor{} }

// A Rule names the reason why a consumer or adoption acted, from the list in docs/format.md.
type Rule string

// A Proposal asks for Body.Record to become a memory. If its event has a key, it asks instead to
// update or retire that memory.
type Proposal struct {
	Retire   bool     `json:"retire,omitempty"`
	Revision int      `json:"revision,omitempty"` // of the target, as the proposer saw it
	Force    bool     `json:"force,omitempty"`    // even though it matches a retired or archived memory
	Sentence bool     `json:"sentence,omitempty"` // made by FromSentence, so most of its content is filler
	Draft    bool     `json:"draft,omitempty"`    // drawn from a conversation, not asked for
	Said     bool     `json:"said,omitempty"`     // it is a rule that the person stated
	Evidence []string `json:"evidence,omitempty"` // quotes, which no revision repeats
	Doubt    string   `json:"doubt,omitempty"`    // the reason to hold it for a person's review
	AsOf     Instant  `json:"as_of,omitempty"`    // when it was said, if that was long ago

	// Personal says that a drafter took it to hold in all the person's projects.
	Personal bool `json:"personal,omitempty"`
	// Supersedes is the memory that the new one replaces. Revision, unless it is zero, is then that memory's.
	Supersedes Key `json:"supersedes,omitempty,omitzero"`
}

// A Setting is a configuration key and the JSON value that it was given.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Ref returns a reference to the event.
func (e *Event) Ref() Ref { return Ref{e.ID, e.Seq} }

// Category returns the category of the memory that a revision, an erasure, a reconciliation, cues or a mark are about.
func (e *Event) Category() Category {
	if e.Type.IsRevision() && !e.Erased {
		return e.Body.Record.Category
	}
	return e.Body.Category
}

// Pulled reports whether the event came from a team's stream.
func (e *Event) Pulled() bool { return e.Via != "" }

// Author returns who wanted the event: the proposer if a consumer answered one, else the actor.
func (e *Event) Author() Actor {
	if !e.Body.Origin.Author.IsZero() {
		return e.Body.Origin.Author
	}
	return e.Actor
}
