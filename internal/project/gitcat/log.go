package gitcat

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// commitFormat prints what parseCommit reads.
const commitFormat = "%H %at %P%n%an%n%s"

// A Commit is one entry of a log.
type Commit struct {
	ID       string
	Authored int64 // in seconds since the Unix epoch
	Parents  int
	Author   string
	Subject  string
	Changes  []Change
}

// A Change is what became of one file. An id is empty where there is no regular file.
type Change struct {
	Path     string
	Old, New string // Old is the first parent's
}

// Diff returns how the files below a folder differ between two commits.
func (r Repo) Diff(ctx context.Context, from, to, folder string) ([]Change, error) {
	out, err := r.run(ctx, "", "diff-tree", "-z", "-r", "--raw", from, to, "--", folder)
	changes, _ := parseChanges(records(out))
	return changes, err
}

// Log returns the commits of a range that change files below a folder, each after its parents. A merge changes the
// files in which it differs from all of its parents. The range is given as git rev-list takes it.
func (r Repo) Log(ctx context.Context, folder string, revisions ...string) (commits []Commit, err error) {
	args := append([]string{"rev-list", "--full-history", "--topo-order", "--reverse"}, revisions...)
	ids, err := r.run(ctx, "", append(args, "--", folder)...)
	if err != nil || ids == "" {
		return nil, err
	}
	out, err := r.run(ctx, ids, "diff-tree", "--stdin", "-z", "-r", "-c", "--raw", "--root",
		"--encoding=UTF-8", "--format="+commitFormat, "--", folder)
	for rest := records(out); len(rest) > 0; {
		commit := parseCommit(rest[0])
		commit.Changes, rest = parseChanges(rest[1:])
		commits = append(commits, commit)
	}
	return commits, err
}

// A Move is an entry of HEAD's reflog.
type Move struct {
	Action string // such as "checkout", "commit (amend)" or "rebase (continue)"
	Detail string // such as "moving from main to fix"
	Time   int64  // at which the commit was written, in seconds since the Unix epoch
	To     Commit // without its changes
}

// Reflog returns the latest moves of HEAD, the newest first.
func (r Repo) Reflog(ctx context.Context, limit int) (moves []Move, err error) {
	out, err := r.run(ctx, "", "log", "--walk-reflogs", "--no-show-signature", "-z", fmt.Sprint("--max-count=", limit),
		"--encoding=UTF-8", "--format=%ct %gs%n"+commitFormat, "HEAD", "--")
	for _, record := range records(out) {
		entry, commit, _ := strings.Cut(record, "\n")
		written, message, _ := strings.Cut(entry, " ")
		move := Move{To: parseCommit(commit)}
		move.Action, move.Detail, _ = strings.Cut(message, ": ")
		move.Time, _ = strconv.ParseInt(written, 10, 64) // a commit may have no valid time
		moves = append(moves, move)
	}
	return moves, err
}

func parseCommit(record string) (c Commit) {
	head, rest, _ := strings.Cut(strings.TrimPrefix(record, "\n"), "\n")
	c.Author, c.Subject, _ = strings.Cut(rest, "\n")
	if f := strings.Fields(head); len(f) >= 2 {
		c.ID, c.Parents = f[0], len(f)-2
		c.Authored, _ = strconv.ParseInt(f[1], 10, 64) // a commit may have no valid time
	}
	return c
}

// parseChanges reads the changes with which the records begin. Each has two: a line, and the path. The line has a
// colon for each parent, then the modes and the ids of the parents' files and of the result, and a status.
func parseChanges(records []string) (changes []Change, rest []string) {
	for ; len(records) >= 2; records = records[2:] {
		line := strings.TrimPrefix(records[0], "\n")
		f := strings.Fields(strings.TrimLeft(line, ":"))
		if !strings.HasPrefix(line, ":") || len(f) < 5 {
			break
		}
		sides := len(f) / 2
		id := func(side int) string {
			if !isRegular(f[side]) {
				return ""
			}
			return f[sides+side]
		}
		changes = append(changes, Change{records[1], id(0), id(sides - 1)})
	}
	return changes, records
}
