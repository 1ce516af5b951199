package events

// CategoryTechDebt holds work that was put off on purpose.
const CategoryTechDebt Category = "tech_debt"

var techDebts = schema{CategoryTechDebt, "tech-debt", func() Content { return new(TechDebt) }}

// TechDebt is the content of an item of tech debt.
type TechDebt struct {
	Status             string   `json:"status"`
	Priority           string   `json:"priority"`
	Description        string   `json:"description"`
	ReasonDeferred     string   `json:"reason_deferred"`
	Impact             []string `json:"impact,omitzero"`
	SuggestedFix       []string `json:"suggested_fix,omitzero"`
	AcceptanceCriteria []string `json:"acceptance_criteria,omitzero"`
}

func (d *TechDebt) fields() []field {
	return []field{
		required("status", oneOf(&d.Status, "open", "in_progress", "resolved", "wont_fix")),
		required("priority", oneOf(&d.Priority, "critical", "high", "medium", "low")),
		required("description", text{&d.Description}),
		required("reason_deferred", text{&d.ReasonDeferred}),
		optional("impact", list(&d.Impact)),
		optional("suggested_fix", list(&d.SuggestedFix)),
		optional("acceptance_criteria", list(&d.AcceptanceCriteria)),
	}
}

func (d *TechDebt) state(sentence, reason string) {
	*d = TechDebt{Status: "open", Priority: "medium", Description: sentence, ReasonDeferred: reason}
}
