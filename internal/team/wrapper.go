package team

import (
	"crypto/sha256"

	"daybook/events"
	"daybook/internal/lib/pack"
)

// The first release sets aside an event of a type that it does not know, and tells its user. So a later type
// travels in a wrapper: a memory.reconciled event of no category, which that release passes over in silence.
// The wrapper has the key of the event inside it, so that release still takes it out of the stream when it
// erases the memory, and keeps it when it erases another.

// wrapperBody is all that the body of a wrapper holds.
type wrapperBody struct {
	Wrapped wireEvent `json:"wrapped"`
}

func isWrapped(t events.Type) bool { return t == events.MemoryCued || t.IsMark() }

// toWire returns an entry as a message holds it. e is what the entry opens to.
func toWire(entry events.Entry, e *events.Event) wireEvent {
	bare := wireEvent{entry.Envelope, entry.Body}
	if !isWrapped(e.Type) {
		return bare
	}
	// Both values are made of what was decoded before, so they encode.
	body, _ := pack.Marshal(&wrapperBody{bare})
	header := e.Envelope
	header.Type, header.Cause, header.Digest = events.MemoryReconciled, events.ID{}, sha256.Sum256(body)
	header.Actor = events.Actor{Kind: e.Actor.Kind}
	envelope, _ := pack.Marshal(&header)
	return wireEvent{envelope, body}
}

// unwrap returns the entry inside a wrapper, or else the entry itself.
func unwrap(entry events.Entry) events.Entry {
	header, err := events.Entry{Envelope: entry.Envelope}.Header()
	if err != nil || header.Type != events.MemoryReconciled {
		return entry
	}
	var body wrapperBody
	if pack.Unmarshal(entry.Body, &body) != nil {
		return entry
	}
	// A type that this release does not know stays wrapped, and is passed over in turn. So does an event with
	// another key than its wrapper, which an erasure would not find.
	inner, err := events.Entry{Envelope: body.Wrapped.Envelope}.Header()
	if err != nil || !isWrapped(inner.Type) || inner.Key != header.Key {
		return entry
	}
	return body.Wrapped.entry(entry.Via)
}
