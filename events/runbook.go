package events

// CategoryRunbook holds ways out of failures that have been seen before.
const CategoryRunbook Category = "runbook"

var runbooks = schema{CategoryRunbook, "runbooks", func() Content { return new(Runbook) }}

// Runbook is the content of a runbook.
type Runbook struct {
	Trigger      string   `json:"trigger"`
	Symptoms     []string `json:"symptoms,omitzero"`
	Steps        []string `json:"steps"`
	Verification string   `json:"verification"`
	RootCause    *string  `json:"root_cause,omitempty"`
	Environment  *string  `json:"environment,omitempty"`
}

func (r *Runbook) fields() []field {
	return []field{
		required("trigger", text{&r.Trigger}),
		required("steps", nonEmptyList(&r.Steps)),
		optional("root_cause", maybeText{&r.RootCause}),
		required("verification", text{&r.Verification}),
		optional("symptoms", list(&r.Symptoms)),
		optional("environment", maybeText{&r.Environment}),
	}
}

func (r *Runbook) state(sentence, _ string) {
	*r = Runbook{Trigger: Unstated, Steps: []string{sentence}, Verification: Unstated}
}
