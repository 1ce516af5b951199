package vectors

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"

	"daybook/internal/embedding/minilm"
)

// ErrNoModel means that the model's file is not there.
var ErrNoModel = errors.New("the model has not been downloaded")

// A modelFile follows the model's file, which a pull or a removal may change at any time.
type modelFile struct {
	path   string
	opened func() // is called when a file has been opened

	mu       sync.Mutex
	info     os.FileInfo // of the file that model or err belongs to
	model    *minilm.Model
	err      error
	verified bool
}

// current returns the model as its file is now.
func (f *modelFile) current() (*minilm.Model, error) {
	info, err := os.Stat(f.path)
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.release(ErrNoModel)
		f.info = nil
	case err != nil:
		f.release(err)
		f.info = nil
	case f.info == nil || !os.SameFile(info, f.info) || !info.ModTime().Equal(f.info.ModTime()):
		f.release(nil)
		f.info = info
		f.model, f.err = minilm.Open(f.path)
		f.opened()
	}
	return f.model, f.err
}

// sound is current, for work whose result is kept. It checks the whole file once, since damage in the
// weights would otherwise go into the stored vectors unnoticed.
func (f *modelFile) sound() (*minilm.Model, error) {
	model, err := f.current()
	f.mu.Lock()
	verified := f.verified
	f.mu.Unlock()
	if err != nil || verified {
		return model, err
	}
	if err := model.Verify(); err != nil {
		f.failed(model, err)
		return nil, err
	}
	// The first text waits for the weights to be paged in, and a prompt should not be that text.
	_, _ = model.Encode(context.Background(), "", probeTokens)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.verified = f.model == model
	return model, nil
}

// failed takes a damaged model out of use until its file changes.
func (f *modelFile) failed(model *minilm.Model, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.model == model && errors.Is(err, minilm.ErrDamaged) {
		f.release(err)
	}
}

func (f *modelFile) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.release(fs.ErrClosed)
}

// release closes the model, and notes why there is none.
func (f *modelFile) release(why error) {
	if f.model != nil {
		_ = f.model.Close() // it was only read
	}
	f.model, f.err, f.verified = nil, why, false
}
