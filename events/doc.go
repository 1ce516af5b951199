// Package events is daybook's vocabulary: the six kinds of memory, the events that change them, the
// bytes those events are stored as, and the rules that turn a command into an event.
//
// It does no I/O and reads no clock. A [Command] carries the time and the actor, its methods decide,
// and [Apply] folds what was decided, so the same events always give the same memory.
//
// The stored form is a promise: every later release reads what [Seal] writes. docs/format.md
// specifies it.
package events
