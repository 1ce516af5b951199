package gitlog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daybook/internal/config"
	"daybook/internal/project"
	"daybook/internal/project/gitcat"
)

const (
	localPrefix  = "refs/heads/"
	remotePrefix = "refs/remotes/"
	originPrefix = remotePrefix + "origin/"
)

// A Default is the default branch, and where it stands here and at the remote.
type Default struct {
	Name    string // empty if there is none
	Commits []string
	Refs    []string // that decide both
}

// DefaultBranch asks git for the default branch.
func DefaultBranch(ctx context.Context, p project.Project, share config.Share) (Default, error) {
	l := look{repo: gitcat.Repo{Dir: p.Root}, project: p, last: &Cursor{}, next: &Cursor{Share: share}}
	err := l.findBranch(ctx)
	return Default{l.next.Branch, slices.Compact(nonEmpty([]string{l.local, l.remote})), l.next.Refs}, err
}

// findBranch finds the default branch: the one in the settings, else the remote's HEAD, else main or master.
func (l *look) findBranch(ctx context.Context) error {
	names := []string{"main", "master"}
	if set := l.next.Share.Branch; set != "" {
		names = []string{set}
	} else if last := l.last.Branch; last != "" && !slices.Contains(names, last) {
		names = append(names, last) // It is probably still the remote's HEAD, which saves asking twice.
	}
	refs, err := l.readRefs(ctx, names)
	if err != nil {
		return err
	}
	if head := remoteHead(refs); head != "" && l.next.Share.Branch == "" {
		if !slices.Contains(names, head) {
			refs, err = l.readRefs(ctx, append(names, head))
		}
		names = []string{head}
	}
	for _, name := range names {
		l.local, l.remote = branchAt(refs, name)
		if l.local != "" || l.remote != "" {
			l.next.Branch = name
			break
		}
	}
	return err
}

// readRefs returns the branches with the given names and each remote's HEAD, and notes how to tell when they move.
func (l *look) readRefs(ctx context.Context, names []string) ([]gitcat.Ref, error) {
	patterns, watched := []string{remotePrefix + "*/HEAD"}, []string{originPrefix + "HEAD"}
	for _, name := range names {
		patterns = append(patterns, localPrefix+name, remotePrefix+"*/"+name)
		watched = append(watched, localPrefix+name, originPrefix+name)
	}
	watched = slices.Compact(slices.Sorted(slices.Values(slices.Concat(watched, l.last.Refs, l.next.Refs))))
	// The digest is taken first, so that a ref which moves meanwhile is noticed at the next look.
	l.next.Refs, l.next.Digest = watched, l.project.RefsDigest(watched)
	refs, err := l.repo.Refs(ctx, patterns...)
	for _, ref := range refs {
		if !slices.Contains(watched, ref.Name) {
			l.next.Refs = append(l.next.Refs, ref.Name)
		}
	}
	if len(l.next.Refs) > len(watched) { // Another remote has turned up.
		return l.readRefs(ctx, names)
	}
	return refs, err
}

// remoteHead returns the name of the branch that is a remote's HEAD. Origin's comes first.
func remoteHead(refs []gitcat.Ref) (name string) {
	for _, ref := range refs {
		remote, isHead := strings.CutSuffix(ref.Name, "HEAD")
		if branch, ok := strings.CutPrefix(ref.Target, remote); ok && isHead && (name == "" || remote == originPrefix) {
			name = branch
		}
	}
	return name
}

// branchAt returns the commits of the local and the remote branch with a name. Of several remotes it takes the local
// branch's upstream, else origin, else the first.
func branchAt(refs []gitcat.Ref, name string) (local, remote string) {
	commits, upstream, first := map[string]string{}, "", ""
	for _, ref := range refs {
		if ref.Name == localPrefix+name {
			local, upstream = ref.Commit, ref.Upstream
		}
		if rest, ok := strings.CutPrefix(ref.Name, remotePrefix); ok && strings.HasSuffix(rest, "/"+name) {
			commits[ref.Name], first = ref.Commit, cmp.Or(first, ref.Commit)
		}
	}
	return local, cmp.Or(commits[upstream], commits[originPrefix+name], first)
}

// findTip finds the newest commit of the default branch that has been taken in. That is the local branch, unless it
// lacks commits of the remote one that a worktree has, or has had. A checkout of an old commit therefore moves nothing.
func (l *look) findTip(ctx context.Context, now []Position) error {
	last, next := l.last, l.next
	taken := []string{l.local}
	for _, at := range now {
		if !at.Merging { // It may yet be aborted.
			taken = append(taken, at.Commit)
		}
	}
	if l.remote != "" && !slices.Contains(taken, l.remote) && l.repo.HasCommit(ctx, last.Published) {
		taken = append(taken, last.Published)
	}
	published, err := l.repo.MergeBase(ctx, l.remote, nonEmpty(taken)...)
	if err != nil {
		return err
	}
	upToDate, err := l.contains(ctx, l.local, published)
	next.Tip, next.Published = published, published
	if upToDate {
		next.Tip = l.local
	}
	// Once a force push is fetched, the commits that it dropped stay published for as long as they are in the tip.
	if err == nil && next.Tip == last.Tip && published != last.Published {
		var ahead bool
		if ahead, err = l.contains(ctx, published, last.Published); !ahead {
			next.Published = last.Published
		}
	}
	return err
}

// contains reports whether ancestor is in the history of commit. The empty ancestor is in every history.
func (l *look) contains(ctx context.Context, commit, ancestor string) (bool, error) {
	switch {
	case ancestor == "" || ancestor == commit:
		return true, nil
	case commit == "":
		return false, nil
	}
	base, err := l.repo.MergeBase(ctx, commit, ancestor)
	if err != nil && !l.repo.HasCommit(ctx, ancestor) { // Git has pruned it.
		return false, nil
	}
	return base == ancestor, err
}

func nonEmpty(commits []string) []string {
	return slices.DeleteFunc(commits, func(commit string) bool { return commit == "" })
}
