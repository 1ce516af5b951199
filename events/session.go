package events

// CategorySessionSummary holds where each working session left off.
const CategorySessionSummary Category = "session_summary"

var sessionSummaries = schema{CategorySessionSummary, "sessions", func() Content { return new(SessionSummary) }}

// SessionSummary is the content of a session's summary.
type SessionSummary struct {
	Goal        string   `json:"goal"`
	Outcome     string   `json:"outcome"`
	Completed   []string `json:"completed"`
	InProgress  []string `json:"in_progress,omitzero"`
	Blockers    []string `json:"blockers,omitzero"`
	NextActions []string `json:"next_actions"`
	KeyChanges  []string `json:"key_changes,omitzero"`
}

func (s *SessionSummary) fields() []field {
	return []field{
		required("outcome", oneOf(&s.Outcome, "success", "partial", "blocked", "abandoned")),
		required("goal", text{&s.Goal}),
		required("completed", list(&s.Completed)),
		optional("in_progress", list(&s.InProgress)),
		optional("blockers", list(&s.Blockers)),
		required("next_actions", list(&s.NextActions)),
		optional("key_changes", list(&s.KeyChanges)),
	}
}

func (s *SessionSummary) state(sentence, _ string) {
	*s = SessionSummary{Goal: sentence, Outcome: "partial", Completed: []string{}, NextActions: []string{}}
}
