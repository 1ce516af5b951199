// Package hookapi is Claude Code's hook protocol: the payloads that it sends and the output that it reads.
// It also keeps the operation with which the first release's daybook-hook relays them.
package hookapi

import (
	"encoding/json"
	"time"

	"daybook/internal/api/rpc"
)

// Hook is the first release's form of host.Relay.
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

// A Request asks Hook to answer an event, and adds what only the hook's process knows about it.
type Request struct {
	Input      Input  `json:"input"`
	Launch     string `json:"launch"` // the session's launch directory
	PluginRoot string `json:"plugin_root,omitempty"`

	Unattended bool     `json:"unattended,omitempty"`
	Login      []string `json:"login,omitempty"` // secret: the service holds it in memory alone
	At         int64    `json:"at,omitempty"`    // when the event happened, in Unix milliseconds

	Until    int64 `json:"until,omitempty"`   // when the hook stops waiting, in Unix milliseconds of the real clock
	Extended bool  `json:"patient,omitempty"` // the hook has granted the ExtendDeadline that it was asked for
}

// Output is what the hook prints, in Claude Code's form. The zero Output prints nothing.
type Output struct {
	Specific      *Specific `json:"hookSpecificOutput,omitempty"`
	SystemMessage string    `json:"systemMessage,omitempty"` // for the user; the model never sees it

	// ExtendDeadline is as in host.Reply. It is part of Hook's result, and is never printed.
	ExtendDeadline time.Duration `json:"patience,omitempty"`
}

// Specific is the part of Output that reaches the model.
type Specific struct {
	Event             string `json:"hookEventName"`
	AdditionalContext string `json:"additionalContext,omitempty"`

	Decision       string          `json:"permissionDecision,omitempty"` // at PreToolUse: Allow or Deny
	DecisionReason string          `json:"permissionDecisionReason,omitempty"`
	UpdatedInput   json.RawMessage `json:"updatedInput,omitempty"` // replaces the tool's arguments
}
