package ops

import (
	"context"

	"daybook/internal/api"
	"daybook/projections/views"
)

func (s *Server) branch(ctx context.Context, r api.BranchRequest) (api.BranchStatus, error) {
	b, err := s.ledger.Branch(ctx, r.Worktree)
	return api.BranchStatus{
		DefaultBranch: b.Default, Commit: b.Tip, Branch: b.Name,
		Differ: len(b.Differing), Files: append([]views.Problem{}, b.Differing...), Warnings: b.Warnings,
	}, err
}
