package ops

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/secrets"
	"daybook/projections/state"
)

func (s *Server) update(ctx context.Context, r api.UpdateRequest) (api.Written, error) {
	gone := func(path string) bool {
		_, err := os.Lstat(filepath.Join(r.Caller.Worktree, path))
		return err != nil
	}
	cues, redactedInCues, err := cleanCues(r.Caller.Actor, r.Cues)
	if err != nil {
		return api.Written{}, err
	}
	var wanted *events.Record
	result, err := s.revise(ctx, r.Caller, r.ID, r.IfRevision, func(cmd events.Command, m *events.Memory) (e events.Event, err error) {
		var redacted []string
		wanted, redacted, err = wantedBy(r, m.Record)
		if err == nil {
			err = keepPrivate(cmd.Actor, wanted, m.Record.Clone())
		}
		if err != nil {
			return e, err
		}
		redacted = append(redacted, secrets.Redact(wanted)...)
		if r.Exact {
			e, err = cmd.Edit(m, wanted)
		} else {
			e, err = updateWithCues(cmd, m, wanted, cues, gone)
		}
		e.Body.Redacted = slices.Concat(redacted, redactedInCues)
		return e, err
	})
	if err == nil && wanted != nil {
		if m, err := s.ledger.Resolve(r.ID); err == nil {
			warnOfKept(ctx, m.Record, wanted)
			warnOfInactive(ctx, m)
		}
	}
	return result, err
}

// wantedBy returns what an update asks a record to become, and the rules that found a secret in its sentence.
func wantedBy(r api.UpdateRequest, old *events.Record) (wanted *events.Record, redacted []string, err error) {
	if r.Whole {
		wanted, err = events.ParseView(r.Patch, old.Category, old.ID)
		return wanted, nil, err
	}
	if r.Sentence != "" {
		old, redacted, err = restate(r.Caller.Actor, old, r.Sentence)
		if err != nil {
			return nil, nil, err
		}
	}
	wanted, err = old.Patched(r.Patch)
	return wanted, redacted, err
}

// warnOfKept says what an update asked for and the write rules did not allow.
func warnOfKept(ctx context.Context, stored, wanted *events.Record) {
	if wanted.Status != stored.Status {
		warn(ctx, "record_status stays %s: use retire, archive, restore or unarchive", stored.Status)
	}
	if wanted.ID != stored.ID || wanted.CreatedAt != stored.CreatedAt {
		warn(ctx, "a memory keeps its id and created_at")
	}
	if len(wanted.Topics()) < len(stored.Topics()) {
		warn(ctx, "tags only grow; they are now %s", strings.Join(stored.Tags, ", "))
	}
	if len(wanted.RelatedFiles) < len(stored.RelatedFiles) {
		warn(ctx, "a related file stays while it exists; they are now %s", strings.Join(stored.RelatedFiles, ", "))
	}
}

// warnOfInactive says that an update has no effect on recall, as when it extends a constraint that has expired.
func warnOfInactive(ctx context.Context, m *events.Memory) {
	if !m.Active() {
		warn(ctx, "it is not recalled: %v", secrets.Memory(m).Inactive())
	}
}

func (s *Server) move(ctx context.Context, r api.MoveRequest) (api.Written, error) {
	result, err := s.revise(ctx, r.Caller, r.ID, r.IfRevision, func(cmd events.Command, m *events.Memory) (events.Event, error) {
		return cmd.Move(m, r.Type)
	})
	if result.Status == api.StatusUnchanged {
		result.Status = "already_" + verb(r.Type)
		if r.Type == events.MemoryRestored {
			result.Status = "already_active"
		}
	}
	return result, err
}

// revise applies a write rule to the memory called id.
func (s *Server) revise(ctx context.Context, c api.Caller, id string, ifRevision *int,
	rule func(events.Command, *events.Memory) (events.Event, error),
) (api.Written, error) {
	m, err := s.ledger.ResolveFresh(ctx, id)
	if err != nil {
		return api.Written{}, err
	}
	err = s.once(ctx, c, func(st *state.State, cmd events.Command) (events.Event, error) {
		if m = st.Memory(m.Key); ifRevision != nil {
			if err := m.Expect(*ifRevision); err != nil {
				return events.Event{}, err
			}
		}
		return rule(cmd, m)
	})
	switch {
	case errors.Is(err, events.ErrUnchanged):
		return unchanged(m), nil
	case err != nil:
		return api.Written{}, err
	}
	return s.outcome(ctx, c.Request)
}

// unchanged is the result of a write that had nothing to do.
func unchanged(m *events.Memory) api.Written {
	return api.Written{
		Status: api.StatusUnchanged, ID: shownID(m.Record), Category: m.Record.Category,
		Revision: m.Revision(), Seq: m.Head.Seq, Similar: []string{},
	}
}
