package sandbox

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
)

// FilesWith returns the files anywhere in the sandbox that have some text in their path or their bytes.
func (s *Sandbox) FilesWith(text string) (paths []string) {
	s.t.Helper()
	require.NoError(s.t, filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(append(data, path...), []byte(text)) {
				paths = append(paths, path)
			}
		}
		return nil
	}))
	return paths
}
