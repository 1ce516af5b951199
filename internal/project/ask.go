package project

import (
	"context"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/internal/lib/durable"
)

const (
	gitTimeout = 2 * time.Second
	// answerLife bounds how long a change can go unnoticed that no source shows, such as installing another git.
	answerLife = time.Hour
	// maxSource is how much of a source is read. It is far more than any configuration file has.
	maxSource = 4 << 20
)

// askGit returns what a git command prints in the worktree. It waits no longer than a hook can.
func (p Project) askGit(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	out, err := GitCommand(ctx, p.Worktree, args...).Output()
	return strings.TrimSuffix(string(out), "\n"), err
}

// An answer is something that git said, kept because starting git would add a tenth to the time of a save.
type answer[T any] struct {
	Value   T        `json:"value"`
	Sources []string `json:"sources"` // the files that it depends on, including ones that do not exist
	Digest  uint64   `json:"digest"`  // of their content and git's environment
	Asked   int64    `json:"asked"`   // in seconds since the Unix epoch
}

// cached returns the answer that is kept under name if its sources are unchanged, and otherwise calls ask.
// Besides the given sources, the answer depends on those that ask returns.
func cached[T any](p Project, name string, sources []string, ask func() (T, []string, error)) (T, error) {
	dir := p.userDir()
	path := filepath.Join(dir, name+"-"+strconv.FormatUint(digest([]string{p.Worktree}, nil), 16))
	env, now := append(gitEnv(p.Worktree), sources...), time.Now()
	kept := durable.ReadCache[answer[T]](path)
	if now.Sub(time.Unix(kept.Asked, 0)).Abs() < answerLife && kept.Digest == digest(env, slices.Concat(sources, kept.Sources)) {
		return kept.Value, nil
	}
	before := digest(env, sources)
	value, more, err := ask()
	after := digest(env, slices.Concat(sources, more))
	// If a source changed while git ran, the answer may be from either side of the change.
	if err == nil && before == digest(env, sources) && isOwnDir(dir) {
		durable.WriteCache(path, answer[T]{Value: value, Sources: more, Digest: after, Asked: now.Unix()})
	}
	return value, err
}

// digest hashes some texts and the content of some files.
func digest(texts, files []string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(texts, "\x00")))
	for _, path := range files {
		h.Write([]byte{0})
		h.Write(readRegular(path))
	}
	return h.Sum64()
}

// readRegular returns nothing for a FIFO or a device, which could block or never end.
func readRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxSource))
	return data
}
