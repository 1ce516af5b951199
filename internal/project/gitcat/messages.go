package gitcat

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Message is what the author of a commit wrote.
type Message struct {
	Commit, Author, Text string
	Time                 time.Time
	Files                []string // that the commit changed; only Messages gives them
}

// LatestMessages returns those of up to n commits that lead to HEAD, the newest first and without merges.
func (r Repo) LatestMessages(ctx context.Context, n int) ([]Message, error) {
	return r.messages(ctx, "--no-merges", "--max-count="+strconv.Itoa(n), "--ignore-missing", "HEAD")
}

// Messages returns those of the named commits that the repository still has, in the same order.
func (r Repo) Messages(ctx context.Context, commits []string) ([]Message, error) {
	commits = slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return !objectID.MatchString(id) })
	if len(commits) == 0 {
		return nil, nil
	}
	return r.messages(ctx, append([]string{"--no-walk=unsorted", "--ignore-missing", "--name-only", "--no-renames"}, commits...)...)
}

// messages checks no signature and compares no content, since both can start a program that the repository names.
func (r Repo) messages(ctx context.Context, args ...string) (messages []Message, err error) {
	// No record can be empty, so two zero bytes begin a commit.
	args = append([]string{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%x00%H %at %an%n%B"}, args...)
	out, err := r.run(ctx, "", append(args, "--")...)
	for entry := range strings.SplitSeq(out, "\x00\x00") {
		fields := strings.Split(strings.Trim(entry, "\x00"), "\x00")
		head, text, _ := strings.Cut(fields[0], "\n")
		words := strings.SplitN(head, " ", 3)
		if len(words) < 3 {
			continue
		}
		seconds, _ := strconv.ParseInt(words[1], 10, 64) // a commit may have no valid time
		m := Message{Commit: words[0], Time: time.Unix(seconds, 0), Author: words[2], Text: strings.TrimSpace(text)}
		for _, file := range fields[1:] {
			m.Files = append(m.Files, strings.TrimPrefix(file, "\n"))
		}
		messages = append(messages, m)
	}
	return messages, err
}
