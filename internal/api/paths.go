package api

import (
	"slices"

	"daybook/internal/api/rpc"
)

// The requests and results with absolute paths in them. A new one belongs here, or it names the wrong file
// when client and service spell the project differently.

// ToService implements rpc.PathRequest.
func (r *UpdateRequest) ToService(m rpc.Mount) error {
	r.Caller.Worktree = m.Worktree(r.Caller.Worktree)
	return nil
}

// ToService implements rpc.PathRequest.
func (r *ConfirmRequest) ToService(m rpc.Mount) error {
	r.Caller.Worktree = m.Worktree(r.Caller.Worktree)
	return nil
}

// ToService implements rpc.PathRequest.
func (r *ImportRequest) ToService(m rpc.Mount) error {
	r.Caller.Worktree = m.Worktree(r.Caller.Worktree)
	return nil
}

// ToService implements rpc.PathRequest.
func (r *LintRequest) ToService(m rpc.Mount) error {
	r.Worktree = m.Worktree(r.Worktree)
	return nil
}

// ToService implements rpc.PathRequest.
func (r *EffectsRequest) ToService(m rpc.Mount) error {
	if r.Confirm == nil {
		return nil
	}
	r.Confirm = new(*r.Confirm)
	return r.Confirm.ToService(m)
}

// ToService implements rpc.PathRequest.
func (r *StalenessRequest) ToService(m rpc.Mount) error {
	r.Worktree = m.Worktree(r.Worktree)
	return nil
}

// ToService implements rpc.PathRequest.
func (r *BackupRequest) ToService(m rpc.Mount) error { return m.Share(&r.Path) }

// ToService implements rpc.PathRequest.
func (r *RecoverRequest) ToService(m rpc.Mount) error { return m.Share(&r.Path) }

// ToService implements rpc.PathRequest.
func (r *JoinRequest) ToService(m rpc.Mount) error {
	t := &r.Target
	return m.Share(&t.Creds, &t.NKey, &t.TokenFile, &t.CA)
}

// ToService implements rpc.PathRequest.
func (r *CaptureRequest) ToService(m rpc.Mount) error {
	r.Transcripts = slices.Clone(r.Transcripts)
	for i := range r.Transcripts {
		if err := m.Share(&r.Transcripts[i]); err != nil {
			return err
		}
	}
	return nil
}

// ToClient implements rpc.PathResult.
func (b *Backed) ToClient(m rpc.Mount) { b.Path = m.ClientPath(b.Path) }

// ToClient implements rpc.PathResult.
func (s *Status) ToClient(m rpc.Mount) {
	s.Project, s.Journal.Dir = m.ClientPath(s.Project), m.ClientPath(s.Journal.Dir)
}
