// Package gitcat reads the files and the history that git has stored. It runs no program that a repository names,
// and fetches nothing.
package gitcat

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"daybook/internal/project"
)

// gitTimeout bounds one Reader's use of git.
const gitTimeout = 20 * time.Second

var objectID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// A Reader reads stored files, through one "git cat-file" that starts on first use.
//
// That command only reads stored objects, so a repository's diff drivers, filters, hooks and file
// monitor never run. Names reach it on standard input, where none can be taken for an option.
type Reader struct {
	Dir     string // the top of the worktree
	MaxSize int    // of a file that is read

	err error // the first failure, after which nothing is read

	stop func()
	in   io.Writer
	out  *bufio.Reader
}

func (r *Reader) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	cmd := project.GitCommand(ctx, r.Dir, "cat-file", "--batch")
	r.stop = func() { cancel(); _ = cmd.Wait() }
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { out.Close() }) // a child of git may hold the pipe open
	r.in, r.out = in, bufio.NewReader(out)
	return cmd.Start()
}

// Read returns a file's content at a commit, or nil if this repository has none within the size limit.
func (r *Reader) Read(ctx context.Context, commit, path string) []byte {
	if !objectID.MatchString(commit) {
		return nil
	}
	content, _ := r.read(ctx, commit+":"+path)
	return content
}

// Staged returns a file's content in the index, or nil if that has none within the size limit.
func (r *Reader) Staged(ctx context.Context, path string) []byte {
	content, _ := r.read(ctx, ":0:"+path)
	return content
}

// Blob returns the content with the given id. It reports false if git cannot give it, and returns nil for one over
// the size limit. Git ends when a partial clone lacks an object, so the next call starts it again.
func (r *Reader) Blob(ctx context.Context, id string) (content []byte, ok bool) {
	if !objectID.MatchString(id) {
		return nil, false
	}
	content, ok = r.read(ctx, id)
	if r.err != nil {
		r.stop()
		r.stop, r.err = nil, nil
	}
	return content, ok
}

func (r *Reader) read(ctx context.Context, name string) (content []byte, found bool) {
	if strings.ContainsAny(name, "\r\n\x00") {
		return nil, false
	}
	if r.stop == nil {
		r.err = r.start(ctx)
	}
	if r.err == nil {
		content, found, r.err = r.object(name)
	}
	return content, found
}

func (r *Reader) object(name string) (content []byte, found bool, err error) {
	if _, err := fmt.Fprintln(r.in, name); err != nil {
		return nil, false, err
	}
	header, err := r.out.ReadString('\n')
	if err != nil || strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " submodule\n") {
		return nil, false, err
	}
	var id, kind string
	var size int
	if _, err := fmt.Sscanf(header, "%s %s %d\n", &id, &kind, &size); err != nil {
		return nil, false, err
	}
	if kind != "blob" || size < 0 || size > r.MaxSize {
		_, err := r.out.Discard(size + len("\n"))
		return nil, err == nil, err
	}
	content = make([]byte, size+len("\n"))
	if _, err := io.ReadFull(r.out, content); err != nil {
		return nil, false, err
	}
	return content[:size], true, nil
}

// Close ends git, and returns the first failure.
func (r *Reader) Close() error {
	if r.stop != nil {
		r.stop()
	}
	return r.Err()
}

// Err returns the first failure.
func (r *Reader) Err() error {
	if r.err != nil {
		return fmt.Errorf("git cat-file: %w", r.err)
	}
	return nil
}
