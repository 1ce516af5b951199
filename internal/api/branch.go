package api

import (
	"daybook/internal/api/rpc"
	"daybook/projections/views"
)

// Branch compares what a worktree has checked out with the memories that count.
const Branch rpc.Op[BranchRequest, BranchStatus] = "branch"

// A BranchRequest names the caller's worktree.
type BranchRequest struct {
	Worktree string `json:"worktree"`
}

// BranchStatus is how a worktree stands to the default branch. It is empty unless the memories are committed.
type BranchStatus struct {
	DefaultBranch string          `json:"default_branch"`
	Commit        string          `json:"commit"` // the newest of the default branch that counts
	Branch        string          `json:"branch"` // that is checked out
	Differ        int             `json:"differ"`
	Files         []views.Problem `json:"files"` // of the memories that differ
	Warnings      []string        `json:"warnings,omitempty"`
}
