package mcp

import (
	"context"

	"daybook/internal/api"
)

// The tools that find and settle doubts about whether a memory still holds.

type supersedeArgs struct {
	Old    string `json:"old" jsonschema:"The id of the memory that no longer holds."`
	New    string `json:"new" jsonschema:"The id of the memory that replaces it."`
	Reason string `json:"reason,omitempty" jsonschema:"Why, for the audit trail."`
}

func supersede(ctx context.Context, c *call, args supersedeArgs) (writeResult, error) {
	return write(ctx, c, api.Supersede, api.SupersedeRequest{Caller: c.caller(args.Reason), Old: args.Old, New: args.New})
}

type confirmArgs struct {
	changeArgs
	KeepFiles bool `json:"keep_files,omitempty" jsonschema:"Keep the related files that are gone, such as those on another branch."`
}

func confirm(ctx context.Context, c *call, args confirmArgs) (writeResult, error) {
	request := api.ConfirmRequest{Caller: c.caller(args.Reason), ID: args.ID, KeepFiles: args.KeepFiles, IfRevision: args.IfRevision}
	return write(ctx, c, api.Confirm, request)
}

type keepBothArgs struct {
	getArgs
	Other  string `json:"other" jsonschema:"The id of the other memory."`
	Reason string `json:"reason,omitempty" jsonschema:"Why, for the audit trail."`
}

func keepBoth(ctx context.Context, c *call, args keepBothArgs) (writeResult, error) {
	return write(ctx, c, api.KeepBoth, api.KeepBothRequest{Caller: c.caller(args.Reason), IDs: [2]string{args.ID, args.Other}})
}

type reviewArgs struct {
	Limit limit `json:"limit,omitempty" jsonschema:"How many of each kind. At most 50. The default is 10."`
}

type reviewResult struct {
	Note string `json:"note"`
	api.LintResult
	More int `json:"more,omitempty"` // how many the limit left out
}

// review leaves out held drafts and conflicts, which are for a person to decide.
func review(ctx context.Context, c *call, args reviewArgs) (reviewResult, error) {
	n, err := args.Limit.value()
	if err != nil {
		return reviewResult{}, err
	}
	found, err := ask(ctx, c, api.Lint, api.LintRequest{Worktree: c.project.Worktree})
	more := shorten(&found.Contradictions, n) + shorten(&found.Circular, n) + shorten(&found.Stale, n) + shorten(&found.Similar, n) +
		shorten(&found.Expiries, n) + shorten(&found.Unconfirmed, n) + shorten(&found.NeverRecalled, n)
	return reviewResult{dataNote, found, more}, err
}

// shorten keeps the first n of a list, and returns how many it dropped.
func shorten[T any](list *[]T, n int) int {
	dropped := max(0, len(*list)-n)
	*list = (*list)[:len(*list)-dropped]
	return dropped
}
