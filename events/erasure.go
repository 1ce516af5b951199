package events

// An Erasure is what a memory.erased event removes. That event is never erased itself, so it holds no text.
type Erasure struct {
	// Events lists the events whose bodies are removed. Only the journal that wrote the list acts on it. A
	// teammate's journal learns only that the key is erased, and makes a list of its own.
	Events []ID `json:"events"`
	// Place is the PlaceKey of the erased memory. It is absent if only a draft was erased.
	Place Key `json:"place,omitempty"`
	// Sources are the SourceKey of each imported item that had the text. No import takes them in again.
	Sources []Key `json:"sources,omitempty"`
}

// PlaceKey stands for where a memory's view is, without naming it. No memory is created in the place
// of an erased one, so any file that turns up there is a copy, however it was edited.
func PlaceKey(category Category, slug string) Key { return KeyOf(category, slug, "") }
