package events

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The steps of a capture. Each names the request as its cause, and each proposal the drafts.
const (
	CaptureRequested Type = "capture.requested"
	CaptureDrafted   Type = "capture.drafted"
	CaptureCompleted Type = "capture.completed"
	CaptureFailed    Type = "capture.failed"
)

// CaptureCued records a call that asked a model for cues, and what it cost. It is the cause of the memory.cued
// events that came of the call.
const CaptureCued Type = "capture.cued"

// A Capture is what the events of a capture say. Only Drafts holds anything of the conversation.
type Capture struct {
	Stretch *Stretch `json:"stretch,omitempty"` // of a request

	Drafter string  `json:"drafter,omitempty"`
	Model   string  `json:"model,omitempty"`
	Calls   int     `json:"calls,omitempty"` // of a model
	USD     float64 `json:"cost_usd,omitempty"`
	Millis  int64   `json:"duration_ms,omitempty"`
	Omitted int     `json:"omitted,omitempty"` // turns for which the model's prompt had no room

	Drafts []Draft `json:"drafts,omitempty"`
	// Outcomes counts the drafts by the check that dropped them, or else by dedup's answer.
	Outcomes map[string]int `json:"outcomes,omitempty"`
	// Retry is when a failed capture is tried again. Without it, that takes a person.
	Retry Instant `json:"retry,omitempty"`
	// Final is set for a failure that no retry can fix.
	Final bool `json:"final,omitempty"`
}

// A Stretch is a range of bytes in a session's transcript, or else some commits.
type Stretch struct {
	Transcript string     `json:"transcript"`
	Client     string     `json:"client,omitempty"` // that wrote it, as in an Actor
	From       int64      `json:"from"`             // byte offsets
	To         int64      `json:"to"`
	Categories []Category `json:"categories,omitempty"` // that triage found
	Skipped    int        `json:"skipped,omitempty"`    // lines that could not be read
	Login      Login      `json:"login,omitempty"`
	Past       bool       `json:"past,omitempty"`    // a backfill
	Commits    []string   `json:"commits,omitempty"` // whose messages are read in place of a transcript
}

// A Login says what kind of login a session had and where it led. It gives no secret away.
type Login struct {
	Mark    uint32 `json:"mark,omitempty"`    // a fingerprint that tells logins apart; zero for the client's stored login
	Gateway bool   `json:"gateway,omitempty"` // it does not lead to the client's usual account
	Hidden  bool   `json:"hidden,omitempty"`  // something that daybook cannot see may choose the account
}

// IsZero reports whether this is the client's stored login.
func (l Login) IsZero() bool { return l == Login{} }

// A Draft is a memory that capture drew from a conversation and has not proposed yet.
type Draft struct {
	Target   Key      `json:"target,omitempty"`
	Record   *Record  `json:"record,omitempty"`
	Notes    Notes    `json:"notes,omitempty"`
	Proposal Proposal `json:"proposal"`
	Reason   string   `json:"reason,omitempty"` // why its target no longer holds
	Commit   string   `json:"commit,omitempty"` // whose message it was drawn from
}

// Offer returns the event that proposes a draft.
func (c Command) Offer(d Draft) Event {
	c.Reason, c.Origin.Commit = cmp.Or(d.Reason, c.Reason), cmp.Or(d.Commit, c.Origin.Commit)
	e := c.Event(MemoryProposed)
	e.Key, e.Body.Record, e.Body.Notes, e.Body.Proposal = d.Target, d.Record, d.Notes, &d.Proposal
	return e
}

// Rewrite passes each piece of the draft's free text through change.
func (d *Draft) Rewrite(change func(string) string) {
	e := Command{}.Offer(*d)
	e.Rewrite(change)
	d.Record, d.Notes, d.Proposal, d.Reason = e.Body.Record, e.Body.Notes, *e.Body.Proposal, e.Body.Reason
}

func (c *Capture) rewrite(change func(string) string) {
	if c == nil {
		return
	}
	visit := rewriter(change)
	visit(&c.Model)
	if c.Stretch != nil {
		visit(&c.Stretch.Transcript)
		visit(&c.Stretch.Client)
	}
	for i := range c.Drafts {
		c.Drafts[i].Rewrite(change)
	}
}

// String says in one line who drafted, at what cost, and what came of it.
func (c *Capture) String() string {
	var outcomes []string
	for _, name := range slices.Sorted(maps.Keys(c.Outcomes)) {
		outcomes = append(outcomes, fmt.Sprintf("%d %s", c.Outcomes[name], name))
	}
	return fmt.Sprintf("%s (%s, $%.4f, %d ms)", cmp.Or(strings.Join(outcomes, ", "), "nothing to save"),
		strings.TrimSpace(c.Drafter+" "+c.Model), c.USD, c.Millis)
}
