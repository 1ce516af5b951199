// Package commits picks, without a model, the commits that explain themselves: reverts, and those whose
// message gives a reason.
package commits

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"daybook/internal/project/gitcat"
)

// Find looks at the latest Searched commits, and returns up to Most of them.
const (
	Searched = 2000
	Most     = 200
)

// patterns are built on first use, since every command pays for what a package does as it loads.
var patterns = sync.OnceValue(func() (p struct{ revert, reason, trailer *regexp.Regexp }) {
	p.revert = regexp.MustCompile(`(?i)^(\S+: )?(revert(s|ed)?|roll(ed)? ?back|back(ed)? out)\b`)
	p.reason = regexp.MustCompile(`(?i)\b(because|since|so that|so (we|it|the)|otherwise|due to|in order to|to (avoid|prevent)|` +
		`root cause|caus(ed|es|ing)|work ?around|turn(s|ed) out|reason|rationale|why:?|on purpose|deliberately|intentionally|` +
		`weil|damit|parce qu|porque)\b|ため|因为|由于`)
	p.trailer = regexp.MustCompile(`(?im)^([\w-]+-(by|id|to)|cc|[\w-]*(checkpoint|session)[\w-]*):.*$|^\W*generated with .*$`)
	return p
})

// Find returns the ids of the commits of the worktree at dir that explain themselves, the newest first.
func Find(ctx context.Context, dir string) (ids []string, err error) {
	history, err := gitcat.Repo{Dir: dir}.LatestMessages(ctx, Searched)
	for _, c := range history {
		if len(ids) < Most && explains(c) {
			ids = append(ids, c.Commit)
		}
	}
	return ids, err
}

func explains(c gitcat.Message) bool {
	subject, body, _ := strings.Cut(Text(c), "\n")
	automatic := strings.HasSuffix(c.Author, "[bot]") // its body is somebody's release notes
	return !automatic && (patterns().revert.MatchString(subject) || strings.Contains(subject, " because ") ||
		patterns().reason.MatchString(strings.Join(strings.Fields(body), " ")))
}

// Text returns a commit's message without the trailers that name people and tools.
func Text(c gitcat.Message) string {
	return strings.TrimSpace(patterns().trailer.ReplaceAllString(strings.ToValidUTF8(c.Text, "\uFFFD"), ""))
}
