package stale

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// gitTimeout bounds one survey's use of git. The next survey goes on from where that one got.
const gitTimeout = 20 * time.Second

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// A history reads files as they were at a commit, through one "git cat-file" that starts on first use.
//
// That command only reads stored objects, so a repository's diff drivers, filters, hooks and file
// monitor never run. Names reach it on standard input, where none can be taken for an option.
type history struct {
	dir string
	err error // the first failure, after which nothing is read

	stop func()
	in   io.Writer
	out  *bufio.Reader
}

func (h *history) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	cmd := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "cat-file", "--batch")
	h.stop = func() { cancel(); _ = cmd.Wait() }
	// A partial clone would otherwise fetch what it lacks, by whatever transport its config names.
	cmd.Dir, cmd.Env = h.dir, append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { out.Close() }) // a child of git may hold the pipe open
	h.in, h.out = in, bufio.NewReader(out)
	return cmd.Start()
}

// read returns a file's content at a commit, or nil if this repository has none within the size limit.
func (h *history) read(ctx context.Context, commit, path string) (content []byte) {
	if !commitID.MatchString(commit) || strings.ContainsAny(path, "\r\n\x00") {
		return nil
	}
	if h.stop == nil {
		h.err = h.start(ctx)
	}
	if h.err == nil {
		content, h.err = h.object(commit + ":" + path)
	}
	return content
}

func (h *history) object(name string) ([]byte, error) {
	if _, err := fmt.Fprintln(h.in, name); err != nil {
		return nil, err
	}
	header, err := h.out.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " submodule\n") {
		return nil, err
	}
	var id, kind string
	var size int
	if _, err := fmt.Sscanf(header, "%s %s %d\n", &id, &kind, &size); err != nil {
		return nil, err
	}
	if kind != "blob" || size < 0 || size > maxFileSize {
		_, err := h.out.Discard(size + len("\n"))
		return nil, err
	}
	content := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(h.out, content); err != nil {
		return nil, err
	}
	return content[:size], nil
}

// close ends git, and returns the first failure.
func (h *history) close() error {
	if h.stop != nil {
		h.stop()
	}
	if h.err != nil {
		return fmt.Errorf("git cat-file: %w", h.err)
	}
	return nil
}
