// Package stale finds the memories whose related files are gone, or have changed a lot since the
// commit at which the memory was saved or last confirmed.
//
// Each worktree has findings of its own. They are worked out in the background and read from memory,
// and a file without any text of a memory carries them over to the next service.
package stale

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"daybook/events"
	"daybook/internal/ledger"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/related"
	"daybook/internal/project"
	"daybook/projections/state"
)

const (
	maxWorktrees = 8
	// Background checks are at least minRest apart, and take at most one part in restFactor of the time.
	minRest    = 10 * time.Second
	restFactor = 100
)

// A finding is a related.Change, with its place among the memory's related files instead of its path.
type finding struct {
	Entry   int  `json:"entry"`
	Gone    bool `json:"gone"`
	Changed int  `json:"changed"`
}

// findings are by the event of their memory's baseline, so an update or a confirmation clears them at once.
type findings map[events.ID][]finding

// A worktree is what was last found in one checkout.
type worktree struct {
	Dir      string   `json:"dir"`
	Findings findings `json:"findings"` // replaced, never changed
}

// A Checker keeps a project's findings. It is safe for concurrent use.
type Checker struct {
	ledger  *ledger.Ledger
	project project.Project
	log     *slog.Logger
	path    string
	wake    chan struct{}

	checking sync.Mutex
	measured map[string]measurements // by worktree; guarded by checking

	mu        sync.Mutex
	worktrees []worktree // the most recently added is last
	restUntil time.Time
}

// New returns a Checker that knows what the last one found.
func New(l *ledger.Ledger, p project.Project, log *slog.Logger) *Checker {
	c := &Checker{
		ledger: l, project: p, log: log, path: filepath.Join(p.JournalDir, "cache", "stale"),
		wake: make(chan struct{}, 1), measured: map[string]measurements{},
	}
	c.worktrees = durable.ReadCache[[]worktree](c.path)
	c.add(p.Worktree)
	return c
}

// Project returns the project whose memories are checked.
func (c *Checker) Project() project.Project { return c.project }

// Files returns what the last check of the worktree at dir found about m. It never waits for a check.
func (c *Checker) Files(dir string, m *events.Memory) []related.Change {
	var files []related.Change
	for _, f := range c.add(dir)[baselineOf(m).event] {
		if 0 <= f.Entry && f.Entry < len(m.Record.RelatedFiles) {
			files = append(files, related.Change{Path: m.Record.RelatedFiles[f.Entry], Gone: f.Gone, Percent: f.Changed})
		}
	}
	return files
}

// Gone returns those of m's related files that are not in the worktree at dir. Unlike Files, it looks now.
func (c *Checker) Gone(dir string, m *events.Memory) (gone []string) {
	tree, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer tree.Close()
	s := survey{root: c.project.Root, tree: tree}
	for _, entry := range m.Record.RelatedFiles {
		if _, _, missing := s.locate(entry); missing {
			gone = append(gone, entry)
		}
	}
	return gone
}

// add returns a worktree's findings, and sees to it that it is checked from now on.
func (c *Checker) add(dir string) findings {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := c.index(dir); i >= 0 {
		return c.worktrees[i].Findings
	}
	c.worktrees = append(c.worktrees[max(0, len(c.worktrees)+1-maxWorktrees):], worktree{Dir: dir})
	c.restUntil = time.Time{}
	return nil
}

func (c *Checker) index(dir string) int {
	return slices.IndexFunc(c.worktrees, func(w worktree) bool { return w.Dir == dir })
}

// Visit says that a session has started in the worktree at dir, and has that checked soon.
func (c *Checker) Visit(dir string) {
	c.add(dir)
	c.signal()
}

// Nudge says that files may have changed. It starts a check in the background, unless one ran lately.
func (c *Checker) Nudge() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := time.Now(); now.After(c.restUntil) {
		c.restUntil = now.Add(minRest)
		c.signal()
	}
}

func (c *Checker) signal() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// Run does the background checks until ctx ends.
func (c *Checker) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.wake:
			c.Check(ctx)
		}
	}
}

// Check brings the findings up to date, for the given worktrees and for those that it knows.
func (c *Checker) Check(ctx context.Context, dirs ...string) {
	for _, dir := range dirs {
		c.add(dir)
	}
	c.checking.Lock()
	defer c.checking.Unlock()
	started, changed := time.Now(), false
	var memories []*events.Memory
	c.ledger.Read(func(s *state.State) {
		for m := range s.All() {
			// A summary tells of the past, which stays true.
			if m.Active() && len(m.Record.RelatedFiles) > 0 && m.Record.Category != events.CategorySessionSummary {
				memories = append(memories, m)
			}
		}
	})
	measured := map[string]measurements{}
	for _, w := range c.known() {
		s := survey{root: c.project.Root, dir: w.Dir, before: c.measured[w.Dir]}
		found, err := s.run(ctx, memories)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			c.log.Error("related files could not be compared with their history", "worktree", w.Dir, "error", err)
		}
		measured[w.Dir] = s.measured
		changed = changed || !maps.EqualFunc(found, w.Findings, slices.Equal)
		c.mu.Lock()
		if i := c.index(w.Dir); i >= 0 {
			c.worktrees[i].Findings = found
		}
		c.restUntil = time.Now().Add(max(minRest, restFactor*time.Since(started)))
		c.mu.Unlock()
	}
	c.measured = measured
	if changed {
		durable.WriteCache(c.path, c.known())
	}
}

func (c *Checker) known() []worktree {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.worktrees)
}
