package modelcache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A release is one revision of a model on Hugging Face.
type release struct {
	repository, revision string
	weights, vocabulary  file
}

// A file is one of a release's files.
type file struct {
	name   string
	size   int64
	sha256 string
}

// pinned is the only release that a pull accepts. A change to it needs a new minilm.ID.
var pinned = release{
	repository: "sentence-transformers/all-MiniLM-L6-v2",
	revision:   "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
	weights:    file{"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	vocabulary: file{"vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
}

func (r release) files() []file { return []file{r.vocabulary, r.weights} }

var errNotPublished = errors.New("is not the published file")

// check returns nil if the folder dir holds exactly this file.
func (f file) check(dir string) error {
	path := filepath.Join(dir, f.name)
	// The size comes first, so that a pipe or a device is never opened.
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() != f.size {
		return fmt.Errorf("%s %w: it has %d bytes, not %d", f.name, errNotPublished, info.Size(), f.size)
	}
	content, err := os.Open(path)
	if err != nil {
		return err
	}
	defer content.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, content); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.sha256 {
		return fmt.Errorf("%s %w: its SHA-256 differs", f.name, errNotPublished)
	}
	return nil
}
