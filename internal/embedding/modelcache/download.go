package modelcache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	huggingFace = "https://huggingface.co"
	// patience is how long a server may send nothing. A slow download has no limit while bytes arrive.
	patience = 30 * time.Second
)

var errStalled = fmt.Errorf("the server sent nothing for %v", patience)

// A hub downloads a release from Hugging Face or a mirror.
type hub struct {
	Source
	release release
	client  *http.Client
}

func (r release) url(endpoint string, f file) string {
	return fmt.Sprintf("%s/%s/resolve/%s/%s", strings.TrimRight(endpoint, "/"), r.repository, r.revision, f.name)
}

// download completes and checks the release's files in dir.
func (h hub) download(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, f := range h.release.files() {
		err := h.downloadFile(ctx, f, dir)
		if errors.Is(err, errNotPublished) {
			// The fault may lie in what an earlier pull left, and that is gone now.
			err = h.downloadFile(ctx, f, dir)
		}
		if err != nil {
			return fmt.Errorf("download %s: %w", f.name, err)
		}
	}
	return nil
}

// downloadFile completes and checks one file. It deletes a complete file that is not the published one.
func (h hub) downloadFile(ctx context.Context, f file, dir string) error {
	path := filepath.Join(dir, f.name)
	for have := sizeOf(path); have < f.size; {
		err := h.resume(ctx, f, path, have)
		// A broken connection is tried again for as long as each try gets further.
		got := sizeOf(path)
		if got <= have {
			return cmp.Or(err, io.ErrUnexpectedEOF)
		}
		have = got
	}
	err := f.check(dir)
	if errors.Is(err, errNotPublished) {
		return errors.Join(err, os.Remove(path))
	}
	return err
}

// sizeOf returns 0 for a file that is missing. Any other fault shows when the file is opened.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// resume makes one request for the bytes of f from offset on, and writes them to the file at path.
func (h hub) resume(ctx context.Context, f file, path string, offset int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(errStalled) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, h.release.url(cmp.Or(h.Endpoint, huggingFace), f), nil)
	if err != nil {
		return err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	response, err := h.client.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK: // This server knows no ranges, and sends the whole file.
		offset = 0
	default:
		return fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
	}

	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	done := offset
	heard := counter(func(n int) {
		watchdog.Reset(patience)
		done += int64(n)
		if h.Progress != nil {
			h.Progress(done, f.size)
		}
	})
	_, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(out, offset), heard), io.LimitReader(response.Body, f.size-offset))
	return cmp.Or(context.Cause(ctx), errors.Join(err, out.Close()))
}

// A counter is a writer that reports how many bytes it is given.
type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}
