package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"daybook/internal/cli/completion"
)

// An archive unpacks into one folder. It takes no time, owner or mode from the machine that builds it.
type archive struct {
	folder   string
	modified time.Time
	files    []file
}

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// commonFiles returns what every archive holds besides the binaries.
func commonFiles() ([]file, error) {
	files, err := readFiles(os.DirFS("."), 0o644, "README.md", "LICEN[CS]E*", "docs/*.md", "docs/*.png")
	if err != nil {
		return nil, err
	}
	for _, shell := range slices.Sorted(maps.Keys(completion.Files)) {
		script, err := completion.Script(shell)
		if err != nil {
			return nil, err
		}
		files = append(files, file{"completions/" + completion.Files[shell], 0o644, script})
	}
	return files, nil
}

func readFiles(dir fs.FS, mode fs.FileMode, patterns ...string) (files []file, err error) {
	for _, pattern := range patterns {
		names, err := fs.Glob(dir, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := fs.ReadFile(dir, name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, mode, data})
		}
	}
	return files, nil
}

func (a archive) tarGz() ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	for _, f := range a.files {
		header := tar.Header{Name: path.Join(a.folder, f.name), Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: a.modified}
		if err := w.WriteHeader(&header); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return out.Bytes(), err
}

func (a archive) zip() ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range a.files {
		header := zip.FileHeader{Name: path.Join(a.folder, f.name), Method: zip.Deflate, Modified: a.modified}
		header.SetMode(f.mode)
		entry, err := w.CreateHeader(&header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return out.Bytes(), err
}
