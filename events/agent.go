package events

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/internal/lib/plain"
)

// Events of the agent tracker. Each belongs to its actor's session, and one that ends a run names the
// run's start as its cause.
const (
	AgentStarted     Type = "agent.started"
	AgentCompleted   Type = "agent.completed"
	AgentFailed      Type = "agent.failed"
	AgentInterrupted Type = "agent.interrupted"
	AgentLinked      Type = "agent.linked" // ties the session to an issue
)

// AgentTypes returns the types of the agent tracker's events.
func AgentTypes() []Type {
	return []Type{AgentStarted, AgentCompleted, AgentFailed, AgentInterrupted, AgentLinked}
}

// MaxAgentTools is the most tools that a run may name.
const MaxAgentTools = 100

const (
	maxAgentName    = 255
	maxAgentMessage = 10_000
	maxIssue        = 999_999
)

// An AgentRun is what one event says about a run of an agent.
type AgentRun struct {
	ID      string   `json:"id,omitempty"` // the host's id of the subagent; none for a run recorded by hand
	Agent   string   `json:"agent,omitempty"`
	Task    string   `json:"task,omitempty"`
	Message string   `json:"message,omitempty"` // how it ended
	Tools   []string `json:"tools,omitempty"`
	At      Instant  `json:"at,omitempty"` // when it happened, which may be well before it was journaled
}

func (r *AgentRun) texts(visit func(*string)) {
	for _, s := range []*string{&r.ID, &r.Agent, &r.Task, &r.Message} {
		visit(s)
	}
	list(&r.Tools).texts(visit)
}

// Check holds a run that someone reports by hand to the tracker's limits.
func (r *AgentRun) Check() error {
	if len(r.Tools) > MaxAgentTools {
		return fmt.Errorf("%d tools are more than the limit of %d", len(r.Tools), MaxAgentTools)
	}
	errs := []error{CheckAgentName(r.Agent), checkAgentMessage(r.Task + r.Message)}
	for _, tool := range r.Tools {
		errs = append(errs, checkName("tool", tool))
	}
	return errors.Join(errs...)
}

// CheckAgentName accepts letters, digits, - and _, with a plugin's name and a colon in front or not.
func CheckAgentName(name string) error { return checkName("agent", name) }

// CheckSessionName holds the name of a session to the same rule.
func CheckSessionName(name string) error { return checkName("session", name) }

var namePattern = regexp.MustCompile(`^[\pL\pM\pN_-]+(:[\pL\pM\pN_-]+)*$`)

func checkName(of, name string) error {
	if utf8.RuneCountInString(name) > maxAgentName || !namePattern.MatchString(name) {
		return fmt.Errorf("the %s name %q should be 1 to %d letters, digits, - or _", of, plain.Clip(name, 40), maxAgentName)
	}
	return nil
}

func checkAgentMessage(message string) error {
	control := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r) }
	switch length := utf8.RuneCountInString(message); {
	case strings.TrimSpace(message) == "":
		return errors.New("the message is empty; say what the agent is doing, or how it ended")
	case length > maxAgentMessage:
		return fmt.Errorf("the message has %d characters, more than the limit of %d", length, maxAgentMessage)
	case !utf8.ValidString(message):
		return errors.New("the message is not UTF-8")
	case strings.ContainsFunc(message, control):
		return errors.New("the message has a control character; only tabs and line ends are allowed")
	}
	return nil
}

// CheckIssue accepts the number of an issue.
func CheckIssue(number int) error {
	if number < 1 || number > maxIssue {
		return fmt.Errorf("the issue should be a number from 1 to %d, not %d", maxIssue, number)
	}
	return nil
}
