// Package branches tells whether the branch on which a memory was saved has been merged into the default branch.
//
// Git is asked about a branch once, and again only after a ref has moved. A file carries the answers over to the next
// service.
package branches

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"sync"

	"daybook/events"
	"daybook/internal/config"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
)

// A verdict is what git last said about a branch.
type verdict struct {
	Unmerged bool     `json:"unmerged"`
	Setting  string   `json:"setting"` // that named the default branch
	Refs     []string `json:"refs"`    // on which it depends
	Digest   uint64   `json:"digest"`  // of those refs
}

// A Checker keeps a project's verdicts. It is safe for concurrent use.
type Checker struct {
	project project.Project
	config  func() *config.Config
	log     *slog.Logger
	path    string

	mu       sync.Mutex
	verdicts map[string]verdict
}

// New returns a Checker that knows what the last one found.
func New(p project.Project, cfg func() *config.Config, log *slog.Logger) *Checker {
	c := &Checker{project: p, config: cfg, log: log, path: filepath.Join(p.JournalDir, "cache", "branches"), verdicts: map[string]verdict{}}
	maps.Copy(c.verdicts, durable.ReadCache[map[string]verdict](c.path))
	return c
}

// Unmerged returns a function for one request. It gives the branch on which a memory was saved, if that is not the
// one checked out and has not been merged, and otherwise "". Once ctx has ended, the last verdicts stand.
func (c *Checker) Unmerged(ctx context.Context, checkedOut string) func(*events.Memory) string {
	answers := map[string]string{"": "", checkedOut: ""}
	return func(m *events.Memory) string {
		// What was read from a file says nothing of the branch that happened to be checked out.
		if m.Origin.Author.Kind == events.ActorImport || m.Head.By == events.ActorFile {
			return ""
		}
		branch := m.Origin.Branch
		if _, known := answers[branch]; !known {
			answers[branch] = ""
			if c.project.InGit() && filepath.IsLocal(branch) && c.verdict(ctx, branch).Unmerged {
				answers[branch] = branch
			}
		}
		return answers[branch]
	}
}

func (c *Checker) verdict(ctx context.Context, branch string) verdict {
	c.mu.Lock()
	last, known := c.verdicts[branch]
	c.mu.Unlock()
	share := c.config().Share
	if ctx.Err() != nil || known && last.Setting == share.Branch && last.Digest == c.project.RefsDigest(last.Refs) {
		return last
	}
	v, err := judge(ctx, c.project, share, branch)
	if err != nil { // It is kept all the same, so that a slow or broken git holds up one request and not each.
		c.log.Warn("git could not say whether a branch is merged", "branch", branch, "error", err)
		v.Unmerged = last.Unmerged
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.verdicts[branch] = v
	durable.WriteCache(c.path, c.verdicts)
	return v
}
