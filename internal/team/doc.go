// Package team shares a project's memories through a NATS JetStream stream that its team runs: the hub.
//
// The journal stays the truth, and the hub is only a place to meet. A sync pulls the events that the
// journal lacks and pushes those that the hub lacks, as they were first stored. It decides nothing: what
// the events add up to is for the fold to say. So every step may be repeated, and whatever a sync
// remembers may be lost, at no cost but time.
//
// Nothing from the hub is trusted. An event that does not pass is set aside, and blocks no other.
package team
