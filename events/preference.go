package events

// CategoryPreference holds conventions and habits.
const CategoryPreference Category = "preference"

var preferences = schema{CategoryPreference, "preferences", func() Content { return new(Preference) }}

// Preference is the content of a preference.
type Preference struct {
	Topic    string    `json:"topic"`
	Value    string    `json:"value"`
	Reason   string    `json:"reason"`
	Strength string    `json:"strength"`
	Examples *Examples `json:"examples,omitempty"`
}

// Examples show a preference followed and broken.
type Examples struct {
	Prefer []string `json:"prefer,omitzero"`
	Avoid  []string `json:"avoid,omitzero"`
}

func (p *Preference) fields() []field {
	return []field{
		required("strength", oneOf(&p.Strength, "strong", "default", "soft")),
		required("topic", text{&p.Topic}),
		required("value", text{&p.Value}),
		required("reason", text{&p.Reason}),
		optional("examples", object[Examples]{&p.Examples, (*Examples).fields}),
	}
}

func (e *Examples) fields() []field {
	return []field{optional("prefer", list(&e.Prefer)), optional("avoid", list(&e.Avoid))}
}

func (p *Preference) state(sentence, reason string) {
	*p = Preference{Topic: Unstated, Value: sentence, Reason: reason, Strength: "default"}
}
