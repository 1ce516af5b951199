package source

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"daybook/events"
	"daybook/internal/lib/durable"
)

// A File is one file of a source, or the reason why it was not read.
type File struct {
	Name string // within the source's folder, with forward slashes
	Data []byte
	Err  error
}

// Stem returns the file's name without its folder and extension.
func (f File) Stem() string { return strings.TrimSuffix(path.Base(f.Name), path.Ext(f.Name)) }

// HasExt reports whether a name ends in one of the extensions, in any letter case.
func HasExt(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// Open reads one file. It follows no symlink, and reads no special file and none that is too large
// for a record.
func Open(dir *os.Root, name string) File {
	data, err := durable.ReadFile(dir, name, maxSize(name))
	return File{name, data, err}
}

// maxSize leaves a stored record room for what daybook has added to it. Parsing applies the exact limit.
func maxSize(name string) int64 {
	if HasExt(name, ".json") {
		return 2 * events.MaxRecordBytes
	}
	return events.MaxRecordBytes
}

// Files opens the files in and below a folder that have one of the extensions, in the order of their
// names. It leaves out hidden ones and installed packages, and checks the limits before it reads any.
func Files(ctx context.Context, dir *os.Root, extensions ...string) ([]File, error) {
	var files []File
	var size int64
	err := fs.WalkDir(dir.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case err != nil:
			files = append(files, File{Name: name, Err: err})
		case strings.HasPrefix(entry.Name(), "."), entry.Name() == "node_modules":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.Type() == fs.ModeSymlink && path.Ext(name) == "", !entry.IsDir() && HasExt(name, extensions...):
			files = append(files, File{Name: name})
			if info, err := entry.Info(); err == nil && info.Size() <= maxSize(name) {
				size += info.Size()
			}
		}
		switch {
		case len(files) > MaxItems:
			return ErrTooMany
		case size > MaxBytes:
			return ErrTooLarge
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return Map(ctx, files, func(f File) File {
		opened := Open(dir, f.Name)
		opened.Err = cmp.Or(f.Err, opened.Err)
		return opened
	})
}

// Map converts each input, on all cores.
func Map[In, Out any](ctx context.Context, inputs []In, convert func(In) Out) ([]Out, error) {
	outputs, n := make([]Out, len(inputs)), runtime.GOMAXPROCS(0)
	var workers errgroup.Group
	for first := range n {
		workers.Go(func() error {
			for i := first; i < len(inputs) && ctx.Err() == nil; i += n {
				outputs[i] = convert(inputs[i])
			}
			return ctx.Err()
		})
	}
	return outputs, workers.Wait()
}
