package sandbox

import (
	"io/fs"
	"path/filepath"

	"daybook/internal/api/client"
)

// stopServices ends the service of every journal in the sandbox, and shows its log if the test failed.
func (s *Sandbox) stopServices() {
	_ = filepath.WalkDir(s.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != client.LogFile {
			return nil //nolint:nilerr // what cannot be read holds no service of ours
		}
		if _, err := client.Stop(filepath.Dir(path)); err != nil {
			s.t.Error(err)
		}
		if s.t.Failed() {
			s.t.Logf("%s:\n%s", path, s.Read(path))
		}
		return nil
	})
}
