// Package report folds the activity log and the journal's capture events into an account of whether
// the memory is working: how fast the hooks are, what recall finds, what capture keeps and costs, and
// what looks wrong. It keeps nothing and reads no clock.
package report

import (
	"slices"

	"daybook/events"
)

// A Report covers some whole days, the last of them up to now. Rates run from 0 to 1.
type Report struct {
	Since   string `json:"since"`
	Until   string `json:"until"`
	Entries int    `json:"entries"` // of the activity log
	// LogSince is set if the log's retention is shorter than the report. Prompts and hooks before it are not counted.
	LogSince string    `json:"log_since,omitempty"`
	Findings []Finding `json:"findings"`
	Hooks    []Latency `json:"hooks"`
	Recall   Recall    `json:"recall"`
	Capture  Capture   `json:"capture"`
	Days     []Day     `json:"days"` // oldest first, quiet ones too
}

// Latency is how long the service took to answer one kind of hook.
type Latency struct {
	Hook  string  `json:"hook"`
	Count int     `json:"count"`
	P50   float64 `json:"p50_ms"`
	P95   float64 `json:"p95_ms"`
	P99   float64 `json:"p99_ms"`
	Max   float64 `json:"max_ms"`
}

// Recall is what became of the prompts.
type Recall struct {
	Prompts     int     `json:"prompts"`
	Recalled    int     `json:"recalled"` // prompts that got a memory
	Silent      int     `json:"silent"`
	RecallRate  float64 `json:"recall_rate"`
	SilenceRate float64 `json:"silence_rate"`
	// Silences counts the silent prompts by reason, such as no_match or already_given.
	Silences map[string]int `json:"silences"`
	SpendUSD float64        `json:"spend_usd"` // on the judge

	Most       []Memory `json:"most_recalled"`
	Never      []Memory `json:"never_recalled"` // the oldest of the active memories that no hook offered
	NeverCount int      `json:"never_recalled_count"`
}

// A Memory is a memory and how often it was recalled.
type Memory struct {
	ID       string          `json:"id"`
	Category events.Category `json:"category"`
	Title    string          `json:"title"`
	Count    int             `json:"count"`
}

// Capture is what became of the conversations.
type Capture struct {
	Triaged   int `json:"triaged"` // stretches of conversation that were scored
	Requested int `json:"requested"`
	Completed int `json:"completed"`
	Failed    int `json:"failed"`
	// Outcomes counts the drafts by the check that dropped them, or else by dedup's answer.
	Outcomes   map[string]int `json:"outcomes"`
	SpendUSD   float64        `json:"spend_usd"`
	Categories []Trigger      `json:"categories"`
}

// A Trigger is how often triage saw signs of a category, and how often enough of them to ask for a capture.
type Trigger struct {
	Category events.Category `json:"category"`
	Scored   int             `json:"scored"`
	Fired    int             `json:"fired"`
}

// A Day is one calendar day of the report.
type Day struct {
	Date     string  `json:"date"`
	Expired  bool    `json:"expired,omitempty"` // its entries have left the log, so its prompts and hooks are unknown
	Prompts  int     `json:"prompts"`
	Recalled int     `json:"recalled"`
	Silent   int     `json:"silent"`
	Hooks    int     `json:"hooks"`
	HookP50  float64 `json:"hook_p50_ms"`
	HookP95  float64 `json:"hook_p95_ms"`
	Errors   int     `json:"errors"`

	Captures        int     `json:"captures"` // completed
	CaptureFailures int     `json:"capture_failures"`
	SpendUSD        float64 `json:"spend_usd"`
}

// A Severity is how much a finding matters.
type Severity string

// The severities, the worst first.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Warning  Severity = "warning"
)

// A Finding is something that looks wrong, and what to do about it.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Advice   string   `json:"advice"`
}

// Healthy reports whether no finding is critical.
func (r *Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Critical })
}
