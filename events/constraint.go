package events

// CategoryConstraint holds limits that the project has to live with.
const CategoryConstraint Category = "constraint"

var constraints = schema{CategoryConstraint, "constraints", func() Content { return new(Constraint) }}

// Constraint is the content of a constraint.
type Constraint struct {
	Kind        string   `json:"kind"`
	Rule        string   `json:"rule"`
	Impact      []string `json:"impact"`
	Workarounds []string `json:"workarounds,omitzero"`
	Severity    string   `json:"severity"`
	Active      bool     `json:"active"`
	Expires     *string  `json:"expires,omitempty"`
}

func (c *Constraint) fields() []field {
	return []field{
		required("kind", oneOf(&c.Kind, "limitation", "gap", "policy", "technical")),
		required("severity", oneOf(&c.Severity, "high", "medium", "low")),
		required("active", flag{&c.Active}),
		required("rule", text{&c.Rule}),
		required("impact", nonEmptyList(&c.Impact)),
		optional("workarounds", list(&c.Workarounds)),
		optional("expires", maybeText{&c.Expires}),
	}
}

func (c *Constraint) state(sentence, _ string) {
	*c = Constraint{Kind: "limitation", Rule: sentence, Impact: []string{Unstated}, Severity: "medium", Active: true}
}
