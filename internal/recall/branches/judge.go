package branches

import (
	"context"
	"slices"
	"strings"

	"daybook/internal/config"
	"daybook/internal/ledger/gitlog"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

// reflogDepth is how far back the last commit of a deleted branch is looked for.
const reflogDepth = 2000

// judge asks git about a branch. One of which git knows nothing is not called unmerged.
func judge(ctx context.Context, p project.Project, share config.Share, branch string) (v verdict, err error) {
	own := []string{"refs/heads/" + branch, "refs/remotes/origin/" + branch}
	// Each digest is taken before git is asked, so that a ref which moves meanwhile is noticed next time.
	merged := verdict{Setting: share.Branch, Refs: own, Digest: p.RefsDigest(own)}
	base, err := gitlog.DefaultBranch(ctx, p, share)
	if err != nil {
		return merged, err
	}
	if base.Name == branch { // No commit changes that.
		return verdict{Setting: share.Branch, Digest: p.RefsDigest(nil)}, nil
	}
	v = verdict{Setting: share.Branch, Refs: slices.Concat(own, base.Refs)}
	v.Digest = p.RefsDigest(v.Refs)
	if base.Name == "" {
		return v, nil
	}
	v.Unmerged, err = isUnmerged(ctx, gitcat.Repo{Dir: p.Root}, branch, base.Commits)
	if !v.Unmerged && err == nil { // It stays merged, wherever the default branch goes.
		return merged, nil
	}
	return v, err
}

func isUnmerged(ctx context.Context, repo gitcat.Repo, branch string, defaults []string) (bool, error) {
	tips, begun, err := tipsOf(ctx, repo, branch)
	if err != nil || len(tips) == 0 {
		return false, err
	}
	if !begun {
		return true, nil
	}
	for _, tip := range tips {
		for _, into := range defaults {
			if merged, err := repo.Merged(ctx, tip, into); merged || err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// tipsOf returns where a branch ends, here and at the remotes, or else where it ended before it was deleted. A branch
// has not begun while it is only here and has never moved: it is then part of the default branch, but its work is not.
func tipsOf(ctx context.Context, repo gitcat.Repo, branch string) (tips []string, begun bool, err error) {
	local := "refs/heads/" + branch
	refs, err := repo.Refs(ctx, local, "refs/remotes/*/"+branch)
	if err != nil {
		return nil, false, err
	}
	for _, ref := range refs {
		if strings.HasSuffix(ref.Name, "/"+branch) { // A pattern also matches the refs below it.
			tips, begun = append(tips, ref.Commit), begun || ref.Name != local || ref.Upstream != "" && strings.HasSuffix(ref.Upstream, "/"+branch)
		}
	}
	switch {
	case len(tips) == 0:
		tips, err = lastTip(ctx, repo, branch)
		return tips, true, err
	case !begun:
		begun, err = repo.HasMoved(ctx, local)
	}
	return slices.Compact(tips), begun, err
}

// lastTip returns the commit at which HEAD last left a branch, if the reflog still has it.
func lastTip(ctx context.Context, repo gitcat.Repo, branch string) ([]string, error) {
	moves, err := repo.Reflog(ctx, reflogDepth)
	left := slices.IndexFunc(moves, func(m gitcat.Move) bool { return strings.HasPrefix(m.Detail, "moving from "+branch+" to ") })
	if left < 0 || left+1 == len(moves) {
		return nil, err
	}
	return []string{moves[left+1].To.ID}, err
}
