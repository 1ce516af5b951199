// Package hookapi is the one operation that daybook-hook uses. It stands apart from package api so
// that the hook links nothing else.
package hookapi

import (
	"encoding/json"
	"time"

	"daybook/internal/api/rpc"
)

// Hook answers one event of Claude Code.
const Hook rpc.Op[Request, Output] = "hook"

// The events that daybook acts on.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	SubagentStart      = "SubagentStart"
	SubagentStop       = "SubagentStop"
	Stop               = "Stop"
	StopFailure        = "StopFailure"
	PreCompact         = "PreCompact"
	SessionEnd         = "SessionEnd"
)

// Input is the part of Claude Code's hook payload that daybook reads.
type Input struct {
	Event           string `json:"hook_event_name"`
	Session         string `json:"session_id"`
	Cwd             string `json:"cwd"`
	Transcript      string `json:"transcript_path,omitempty"`
	AgentID         string `json:"agent_id,omitempty"` // in a subagent
	AgentType       string `json:"agent_type,omitempty"`
	AgentTranscript string `json:"agent_transcript_path,omitempty"`

	Source string `json:"source,omitempty"` // of SessionStart: startup, resume, clear or compact
	Prompt string `json:"prompt,omitempty"`

	Tool      string    `json:"tool_name,omitempty"`
	ToolUse   string    `json:"tool_use_id,omitempty"`
	ToolInput ToolInput `json:"tool_input,omitzero"`
	Error     string    `json:"error,omitempty"` // of a tool that failed

	Interrupted bool `json:"is_interrupt,omitempty"` // the tool failed because the user stopped it

	StopHookActive bool   `json:"stop_hook_active,omitempty"`
	LastMessage    string `json:"last_assistant_message,omitempty"`
}

// ToolInput is the part of a tool's arguments that daybook reads.
type ToolInput struct {
	File     string `json:"file_path,omitempty"`
	Notebook string `json:"notebook_path,omitempty"`
	Command  string `json:"command,omitempty"`

	Description string `json:"description,omitempty"` // of a subagent's task
	AgentType   string `json:"subagent_type,omitempty"`
}

// Speaks reports whether the user is waiting at this event and can be told things.
func (in *Input) Speaks() bool { return in.Event == SessionStart || in.Event == UserPromptSubmit }

// Pauses reports whether the conversation so far can be captured at this event.
func (in *Input) Pauses() bool {
	return in.Event == Stop || in.Event == PreCompact || in.Event == SessionEnd
}

// Tracked reports whether the event can start or end the run of a subagent.
func (in *Input) Tracked() bool {
	switch in.Event {
	case SubagentStart, SubagentStop, StopFailure:
		return in.AgentType != ""
	}
	return in.Event == SessionStart || in.Event == SessionEnd
}

// Deadline returns how long the hook may take.
func (in *Input) Deadline() time.Duration {
	if in.Speaks() {
		return 2 * time.Second
	}
	return 500 * time.Millisecond
}

// A Request is an event and what only the hook's process knows about it.
type Request struct {
	Input      Input  `json:"input"`
	Launch     string `json:"launch"` // the session's launch directory
	PluginRoot string `json:"plugin_root,omitempty"`

	Unattended bool     `json:"unattended,omitempty"`
	Login      []string `json:"login,omitempty"`   // secret: the service holds it in memory alone
	At         int64    `json:"at,omitempty"`      // when the event happened, in Unix milliseconds
	Trigger    string   `json:"trigger,omitempty"` // the ID of the capture trigger that the hook has spooled

	Until   int64 `json:"until,omitempty"`   // when the hook stops waiting, in Unix milliseconds of the real clock
	Patient bool  `json:"patient,omitempty"` // the hook has granted the Patience that it was asked for
}

// Abandoned reports whether the hook has stopped waiting, so that no answer can reach the model.
func (r *Request) Abandoned() bool { return r.Until != 0 && time.Now().UnixMilli() > r.Until }

// Output is what the hook prints, in Claude Code's form. The zero Output prints nothing.
type Output struct {
	Specific      *Specific `json:"hookSpecificOutput,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"` // for the user; the model never sees it

	// Patience is never printed. It asks the hook to send its request again and wait this much longer,
	// so a hook only ever outlasts its deadline for a service that has just answered.
	Patience time.Duration `json:"patience,omitempty"`
}

// Specific is the part of Output that reaches the model.
type Specific struct {
	Event             string `json:"hookEventName"`
	AdditionalContext string `json:"additionalContext,omitempty"`

	Decision       string          `json:"permissionDecision,omitempty"` // at PreToolUse: Allow or Deny
	DecisionReason string          `json:"permissionDecisionReason,omitempty"`
	UpdatedInput   json.RawMessage `json:"updatedInput,omitempty"` // replaces the tool's arguments
}
