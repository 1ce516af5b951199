package state

import "daybook/events"

// Settle is the earlier name of Reindex.
//
// Deprecated: Use [State.Reindex].
func (s *State) Settle() { s.Reindex() }

// Arrange is the earlier name of ResolveIDs.
//
// Deprecated: Use [State.ResolveIDs].
func (s *State) Arrange() []Change { return s.ResolveIDs() }

// Condemned is the earlier name of PendingErasures.
//
// Deprecated: Use [State.PendingErasures].
func (s *State) Condemned() []*events.Memory { return s.PendingErasures() }

// Losses is the earlier name of LosingRevisions.
//
// Deprecated: Use [State.LosingRevisions].
func (s *State) Losses() []Loss { return s.LosingRevisions() }

// trait is the earlier name of dedupKey, which the exported type Claims still spells.
type trait = dedupKey
