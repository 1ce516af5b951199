package events

// CategoryDecision holds choices and the reasons for them.
const CategoryDecision Category = "decision"

var decisions = schema{CategoryDecision, "decisions", func() Content { return new(Decision) }}

var decisionStatuses = []string{"proposed", "accepted", "deprecated", statusSuperseded}

// Decision is the content of a decision.
type Decision struct {
	Status       string        `json:"status"`
	Context      string        `json:"context"`
	Decision     string        `json:"decision"`
	Alternatives []Alternative `json:"alternatives,omitzero"`
	Rationale    []string      `json:"rationale"`
	Consequences []string      `json:"consequences,omitzero"`
}

// An Alternative is an option that a decision turned down.
type Alternative struct {
	Option         string `json:"option"`
	RejectedReason string `json:"rejected_reason"`
}

func (d *Decision) fields() []field {
	return []field{
		required("status", oneOf(&d.Status, decisionStatuses...)),
		required("decision", text{&d.Decision}),
		required("rationale", nonEmptyList(&d.Rationale)),
		required("context", text{&d.Context}),
		optional("alternatives", objects[Alternative]{&d.Alternatives, (*Alternative).fields}),
		optional("consequences", list(&d.Consequences)),
	}
}

func (a *Alternative) fields() []field {
	return []field{required("option", text{&a.Option}), required("rejected_reason", text{&a.RejectedReason})}
}

func (d *Decision) state(sentence, reason string) {
	*d = Decision{Status: "accepted", Context: Unstated, Decision: sentence, Rationale: []string{reason}}
}
