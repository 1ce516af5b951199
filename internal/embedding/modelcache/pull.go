package modelcache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"daybook/internal/embedding/minilm"
	"daybook/internal/lib/durable"
)

// A Source says where a pull gets the published files. The zero value is Hugging Face.
type Source struct {
	// Folder holds the files. If it is set, the network is not used.
	Folder string
	// Endpoint is the address of a mirror of Hugging Face, as in HF_ENDPOINT.
	Endpoint string
	// Progress, if set, hears how many bytes of a file have been downloaded.
	Progress func(done, total int64)
}

// Pull makes the model ready, and reports whether that took any work. Pulls take turns, so of two at once only one
// downloads. A pull that fails or is killed keeps what it has downloaded, and the next goes on from there.
func (c Cache) Pull(ctx context.Context, from Source) (pulled bool, err error) {
	return c.pull(ctx, hub{Source: from, release: pinned, client: http.DefaultClient})
}

func (c Cache) pull(ctx context.Context, from hub) (pulled bool, err error) {
	// A cache that is ready needs no lock, and so may be read-only.
	if c.Status().State == Ready {
		return false, nil
	}
	lock, err := c.lock(ctx)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	if c.Status().State == Ready {
		return false, nil
	}
	if _, err := c.removeEntries(durable.IsTemp); err != nil {
		return false, err
	}

	downloads := filepath.Join(c.Dir, downloadName)
	folder := from.Folder
	if folder == "" {
		folder = downloads
		err = from.download(ctx, folder)
	} else {
		err = from.release.checkFolder(folder)
	}
	if err != nil {
		return false, err
	}
	if err := c.prepare(from.release, folder); err != nil {
		return false, err
	}
	return true, os.RemoveAll(downloads)
}

// checkFolder checks a folder that the user filled, and says how to mend it.
func (r release) checkFolder(dir string) error {
	for _, f := range r.files() {
		err := f.check(dir)
		if errors.Is(err, errNotPublished) {
			err = fmt.Errorf("%w, as after a clone without Git LFS or a change of line endings", err)
		}
		if err != nil {
			return fmt.Errorf("%w; download %s into %s", err, r.url(huggingFace, f), dir)
		}
	}
	return nil
}

// prepare converts the checked files in dir, and puts the result in place.
func (c Cache) prepare(r release, dir string) error {
	weights, err := os.Open(filepath.Join(dir, r.weights.name))
	if err != nil {
		return err
	}
	defer weights.Close()
	vocabulary, err := os.Open(filepath.Join(dir, r.vocabulary.name))
	if err != nil {
		return err
	}
	defer vocabulary.Close()
	return durable.Write(c.Path(), 0o600, func(w io.Writer) error { return minilm.Prepare(w, weights, vocabulary) })
}
