package stale

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"daybook/events"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/related"
	"daybook/internal/project/gitcat"
)

const (
	// muchChanged is the percentage of its lines past which a file has changed a lot.
	muchChanged = 50
	maxFileSize = 1 << 20
	// clockSlack allows for the coarse clock that stamps files.
	clockSlack = 20 * time.Millisecond
)

// A comparison is of a file as it is with the same file at a commit.
type comparison struct {
	commit, path   string
	size, modified int64
}

// measurements are the percentages that comparisons came to.
type measurements map[comparison]int

// A survey is one check of one worktree.
type survey struct {
	root, dir        string       // the main worktree, and this one
	before, measured measurements // by the last survey, and by this one

	tree    *os.Root
	history gitcat.Reader
}

// run returns what it found, even if git failed it.
func (s *survey) run(ctx context.Context, memories []*events.Memory) (found findings, err error) {
	s.tree, err = os.OpenRoot(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer s.tree.Close()
	s.history, s.measured, found = gitcat.Reader{Dir: s.dir, MaxSize: maxFileSize}, measurements{}, findings{}
	for _, m := range memories {
		if ctx.Err() != nil {
			break
		}
		base := baselineOf(m)
		for i, entry := range m.Record.RelatedFiles {
			if gone, changed := s.examine(ctx, base, entry); gone || changed > muchChanged {
				found[base.event] = append(found[base.event], finding{i, gone, changed})
			}
		}
	}
	return found, s.history.Close()
}

// locate returns an entry's path in the worktree, and what is there. Of a glob, it only tells whether the folder
// under which that matches is gone. An entry outside the worktree is never gone.
func (s *survey) locate(entry string) (path string, info fs.FileInfo, gone bool) {
	path = strings.TrimPrefix(related.Clean(entry), filepath.ToSlash(s.root)+"/")
	if !filepath.IsLocal(path) || strings.HasPrefix(path, "~") {
		return path, nil, false
	}
	info, err := s.tree.Lstat(path)
	if err != nil {
		if base, glob := related.Base(path); glob {
			_, err = s.tree.Lstat(base)
		}
		return path, nil, errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	return path, info, false
}

// examine tells whether an entry is gone, or else by what percentage it has changed, if it is a file.
func (s *survey) examine(ctx context.Context, base baseline, entry string) (gone bool, changed int) {
	path, info, gone := s.locate(entry)
	if info == nil || base.commit == "" || !info.Mode().IsRegular() || untouched(info, base) {
		return gone, 0
	}
	c := comparison{base.commit, path, info.Size(), info.ModTime().UnixNano()}
	changed, known := s.measured[c]
	if !known {
		changed, known = s.before[c]
	}
	if !known {
		if now, err := durable.ReadFile(s.tree, path, maxFileSize); err == nil {
			changed = difference(s.history.Read(ctx, c.commit, path), now)
		}
	}
	if s.history.Err() == nil {
		s.measured[c] = changed
	}
	return false, changed
}

// untouched reports whether a file was last written before a baseline. The memory then knows the file as
// it is, with whatever had not been committed yet.
func untouched(file fs.FileInfo, base baseline) bool {
	return base.seen != 0 && time.Since(file.ModTime()) > clock.Now().Sub(base.seen.Time())+clockSlack
}

// difference returns the percentage of the longer text's lines that the other lacks. Order, indentation,
// line ends and blank lines do not count. It is 0 if there is no old text to compare with.
func difference(old, now []byte) int {
	const lfsPointer = "version https://git-lfs"
	if len(old) == 0 || bytes.IndexByte(old, 0) >= 0 || bytes.HasPrefix(old, []byte(lfsPointer)) {
		return 0
	}
	oldLines, oldCount := lines(old)
	nowLines, nowCount := lines(now)
	longer, shared := max(oldCount, nowCount), 0
	for line, n := range oldLines {
		shared += min(n, nowLines[line])
	}
	return 100 * (longer - shared) / max(longer, 1)
}

func lines(text []byte) (counts map[string]int, total int) {
	counts = map[string]int{}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		if line = strings.TrimSpace(line); line != "" {
			counts[line]++
			total++
		}
	}
	return counts, total
}
