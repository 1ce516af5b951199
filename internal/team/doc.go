// Package team shares a project's memories through a NATS JetStream stream that its team runs: the hub.
//
// The journal stays the source of truth, and the hub only passes events on. A sync pulls the events that the
// journal lacks and pushes those that the hub lacks, as they were first stored. It resolves no conflicts: the
// state does that. So every step may be repeated, and losing the cursor costs only time.
//
// Nothing from the hub is trusted. An event that does not pass is set aside, and blocks no other.
package team
