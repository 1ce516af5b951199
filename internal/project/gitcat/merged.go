package gitcat

import (
	"context"
	"slices"
	"strings"
)

// maxCandidates is how many commits are tried as the squash of a branch.
const maxCandidates = 50

// Merged reports whether the work of one commit's history is in another's: as it is, rebased, or squashed.
func (r Repo) Merged(ctx context.Context, tip, into string) (bool, error) {
	base, err := r.MergeBase(ctx, tip, into)
	if err != nil || base == "" || base == tip || base == into {
		return err == nil && base == tip, err
	}
	squashed, err := r.squashed(ctx, base, tip, into)
	if squashed || err != nil {
		return squashed, err
	}
	missing, err := r.run(ctx, "", "rev-list", "--max-count=1", "--no-merges", "--cherry-pick", "--right-only", into+"..."+tip, "--")
	return err == nil && missing == "", err
}

// squashed reports whether one commit between base and into makes the change that leads from base to tip.
func (r Repo) squashed(ctx context.Context, base, tip, into string) (bool, error) {
	changes, err := r.Diff(ctx, base, tip, ".")
	if err != nil || len(changes) == 0 {
		return false, err
	}
	// A squash touches every file that the branch does, so any one of them narrows the search.
	out, err := r.run(ctx, "", "rev-list", "--no-merges", "--reverse", base+".."+into, "--", ":(literal)"+changes[len(changes)-1].Path)
	candidates := strings.Fields(out)
	if err != nil || len(candidates) == 0 {
		return false, err
	}
	// diff-tree compares the first commit of a line with the second, or else with its parent.
	lines := append([]string{tip + " " + base}, candidates[:min(len(candidates), maxCandidates)]...)
	ids, err := r.patchIDs(ctx, lines)
	return slices.ContainsFunc(candidates, func(commit string) bool { return ids[commit] != "" && ids[commit] == ids[tip] }), err
}

// patchIDs returns a hash of each commit's change. It leaves out the lines around a change, which others may have edited.
func (r Repo) patchIDs(ctx context.Context, lines []string) (map[string]string, error) {
	patches, err := r.run(ctx, strings.Join(lines, "\n")+"\n", "diff-tree", "--stdin", "--patch", "--unified=0", "--full-index", "--no-ext-diff", "--no-textconv")
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, patches, "patch-id", "--stable")
	ids := map[string]string{}
	for line := range strings.Lines(out) {
		id, commit, _ := strings.Cut(strings.TrimSpace(line), " ")
		ids[commit] = id
	}
	return ids, err
}

// HasMoved reports whether a ref has changed since it was made. Without a reflog, it is taken to have.
func (r Repo) HasMoved(ctx context.Context, ref string) (bool, error) {
	out, err := r.run(ctx, "", "rev-list", "--walk-reflogs", "--max-count=2", ref, "--")
	return len(strings.Fields(out)) != 1, err
}
