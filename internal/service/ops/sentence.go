package ops

import (
	"bytes"
	"slices"

	"daybook/events"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/plain"
	"daybook/internal/secrets"
)

// fromSentence returns the record that a sentence is saved as, and the rules that found a secret in it.
func fromSentence(by events.Actor, category events.Category, text string) (record *events.Record, redacted []string, err error) {
	if len(text) > events.MaxRecordBytes {
		return nil, nil, events.ErrTooLarge
	}
	sentence := secrets.String(plain.WithoutEscapes(text))
	if err := keepPrivate(by, &sentence); err != nil {
		return nil, nil, err
	}
	redacted = secrets.Redact(&sentence)
	record, err = events.FromSentence(category, string(sentence))
	return record, redacted, err
}

// restate returns a copy of old that says the sentence instead. It replaces the title, the fields that the sentence
// fills, and those that the old title had filled, such as the reason after its "because". The rest stay.
func restate(by events.Actor, old *events.Record, sentence string) (record *events.Record, redacted []string, err error) {
	stated, redacted, err := fromSentence(by, old.Category, sentence)
	if err != nil {
		return nil, nil, err
	}
	replaced := filledBy(stated)
	for _, former := range []string{old.Title, old.Title + "."} { // A title loses its full stop.
		if r, err := events.FromSentence(old.Category, former); err == nil {
			replaced = append(replaced, slices.DeleteFunc(filledBy(r), func(m jsondoc.Member) bool { return !hasField(old, m) })...)
		}
	}
	content := slices.DeleteFunc(fieldsOf(stated), func(m jsondoc.Member) bool {
		return !slices.ContainsFunc(replaced, func(other jsondoc.Member) bool { return other.Key == m.Key })
	})
	record, err = old.Patched(jsondoc.Object([]jsondoc.Member{{Key: "content", Value: jsondoc.Object(content)}}))
	record.Title = stated.Title
	return record, redacted, err
}

// filledBy returns the fields of a record from a sentence that hold some of that sentence.
func filledBy(r *events.Record) []jsondoc.Member {
	blank, _ := events.FromSentence(r.Category, events.Unstated) // The category has made r.
	return slices.DeleteFunc(fieldsOf(r), func(m jsondoc.Member) bool { return hasField(blank, m) })
}

func hasField(r *events.Record, field jsondoc.Member) bool {
	return slices.ContainsFunc(fieldsOf(r), func(m jsondoc.Member) bool { return m.Key == field.Key && bytes.Equal(m.Value, field.Value) })
}

func fieldsOf(r *events.Record) []jsondoc.Member {
	object, _ := jsondoc.Line(r.Content) // Content always encodes as an object.
	members, _ := jsondoc.Members(object)
	return members
}
