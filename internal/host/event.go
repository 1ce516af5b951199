package host

import (
	"os"
	"slices"
	"time"

	"daybook/internal/api/rpc"
)

// A Kind is a point in a session at which a host calls its hooks.
type Kind string

// The kinds that daybook acts on. Their values are stored in the journal, the activity log and the
// spool, so they never change and are the same for every host.
const (
	SessionStart  Kind = "SessionStart"
	Prompt        Kind = "UserPromptSubmit"
	BeforeTool    Kind = "PreToolUse"
	Permission    Kind = "PermissionRequest" // the host is about to ask the user whether a tool may run
	AfterTool     Kind = "PostToolUse"
	ToolFailure   Kind = "PostToolUseFailure"
	SubagentStart Kind = "SubagentStart"
	SubagentEnd   Kind = "SubagentStop"
	TurnEnd       Kind = "Stop"
	TurnFailure   Kind = "StopFailure" // the model's API failed, for the main agent or a subagent
	Compaction    Kind = "PreCompact"
	SessionEnd    Kind = "SessionEnd"
)

// A Start says why the model's context begins. It is empty for a new session.
type Start string

// The ways in which a context begins within or after an earlier one.
const (
	Resumed   Start = "resumed"
	Cleared   Start = "cleared"
	Compacted Start = "compacted"
)

// A PromptKind says what stands in the place of a prompt. It is empty for a person's own words.
type PromptKind string

// The prompts that are not a request in a person's words.
const (
	Notification PromptKind = "notification" // the host reports on background work
	Command      PromptKind = "command"      // the person invokes a command by its name
)

// An Event is one call of a hook. The fields that do not apply to its kind are empty.
type Event struct {
	Kind       Kind     `json:"kind"`
	Host       string   `json:"host,omitempty"` // as in Profile.ID
	At         int64    `json:"at,omitempty"`   // when it happened, in Unix milliseconds
	Session    string   `json:"session,omitempty"`
	Subagent   Subagent `json:"subagent,omitzero"` // in which it happened, if any
	Launch     string   `json:"launch,omitempty"`  // the directory in which the session started
	Cwd        string   `json:"cwd,omitempty"`
	Transcript string   `json:"transcript,omitempty"`

	// Mount and Home are set if the service spells the project differently. Launch, Cwd and Tool.File are
	// then in the service's spelling, and Tool.Command still in the session's.
	Mount rpc.Mount `json:"mount,omitzero"`
	Home  string    `json:"home,omitempty"`

	// The host drops a reply's Context or Message at this call, so nothing may count as given or told.
	NoContext bool `json:"no_context,omitempty"`
	NoNotice  bool `json:"no_notice,omitempty"`

	Start Start `json:"start,omitempty"`

	Prompt     string     `json:"prompt,omitempty"`
	PromptKind PromptKind `json:"prompt_kind,omitempty"`
	Stopped    string     `json:"stopped,omitempty"` // the id of a subagent that a notification reports as stopped

	Tool Tool `json:"tool,omitzero"`

	LastMessage string `json:"last_message,omitempty"` // of the turn or subagent that ends
	Continued   bool   `json:"continued,omitempty"`    // a hook has already made this turn go on
	Trigger     string `json:"trigger,omitempty"`      // the id under which the hook has spooled the event for capture

	Plugin     string `json:"plugin,omitempty"`     // the folder from which the host loaded daybook
	Borrowed   bool   `json:"borrowed,omitempty"`   // the hook was installed for another host; see Borrower
	Unattended bool   `json:"unattended,omitempty"` // no person watches the session
	Login      Login  `json:"login,omitempty"`      // sent only where the user can be notified or capture is triggered

	Deadline int64 `json:"deadline,omitempty"` // when the hook stops waiting, in Unix milliseconds of the real clock
	Extended bool  `json:"extended,omitempty"` // the hook has granted the ExtendDeadline that it was asked for
}

// A Subagent is an agent that the session's main agent has launched.
type Subagent struct {
	ID         string `json:"agent_id,omitempty"`
	Type       string `json:"agent_type,omitempty"`
	Transcript string `json:"transcript,omitempty"`
}

// A ToolKind says what a tool does. It is empty for the tools that daybook has no name for.
type ToolKind string

// The kinds of tool that daybook tells apart.
const (
	Shell          ToolKind = "shell"
	ReadFile       ToolKind = "read"
	WriteFile      ToolKind = "write"
	LaunchSubagent ToolKind = "subagent"
	MemoryTool     ToolKind = "memory" // one of daybook's own MCP tools
)

// A Tool is one call of a tool by the model.
type Tool struct {
	Kind ToolKind `json:"kind,omitempty"`
	Name string   `json:"name,omitempty"` // for a MemoryTool, daybook's own name for it, such as "save"
	Call string   `json:"call,omitempty"` // the host's id of the call

	File         string   `json:"file,omitempty"`       // absolute, or relative to the event's Cwd
	MoreFiles    []string `json:"more_files,omitempty"` // that the same call touches
	Command      string   `json:"command,omitempty"`
	Task         string   `json:"task,omitempty"` // of the subagent that it launches
	SubagentType string   `json:"subagent_type,omitempty"`

	Error       string `json:"error,omitempty"`       // in the tool's words, without those that the host adds
	Interrupted bool   `json:"interrupted,omitempty"` // it failed because the user stopped it
}

// Files returns all files that the call touches.
func (t *Tool) Files() []string {
	if t.File == "" {
		return t.MoreFiles
	}
	return append([]string{t.File}, t.MoreFiles...)
}

// ToService implements rpc.PathRequest.
func (e *Event) ToService(m rpc.Mount) error {
	if m == (rpc.Mount{}) {
		return nil
	}
	e.Mount, e.Home = m, os.Getenv("HOME")
	e.Launch, e.Cwd, e.Tool.File = m.ServicePath(e.Launch), m.ServicePath(e.Cwd), m.ServicePath(e.Tool.File)
	e.Tool.MoreFiles = slices.Clone(e.Tool.MoreFiles) // the hook may send the event again
	for i, file := range e.Tool.MoreFiles {
		e.Tool.MoreFiles[i] = m.ServicePath(file)
	}
	if m.Apart {
		e.Plugin = "" // The service would refresh whatever it has at that path.
	}
	return nil
}

// UserWaits reports whether the user is waiting at this event.
func (e *Event) UserWaits() bool { return e.Kind == SessionStart || e.Kind == Prompt }

// CanNotifyUser reports whether the user is shown the notices at this event.
func (e *Event) CanNotifyUser() bool { return e.UserWaits() && !e.NoNotice }

// TriggersCapture reports whether the conversation so far can be captured at this event.
func (e *Event) TriggersCapture() bool {
	return e.Kind == TurnEnd || e.Kind == Compaction || e.Kind == SessionEnd
}

// StartsOrEndsRun reports whether the event can start or end the run of a subagent.
func (e *Event) StartsOrEndsRun() bool {
	switch e.Kind {
	case SubagentStart, SubagentEnd, TurnFailure:
		return e.Subagent.Type != ""
	}
	return e.Kind == SessionStart || e.Kind == SessionEnd
}

// Abandoned reports whether the hook has stopped waiting, so that no reply can reach the host.
func (e *Event) Abandoned() bool { return e.Deadline != 0 && time.Now().UnixMilli() > e.Deadline }
