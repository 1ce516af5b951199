package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"daybook/internal/api"
	"daybook/internal/host/guard"
	"daybook/internal/lib/plain"
	"daybook/projections/views"
)

// writeOut writes the views of a point into a folder of their own.
func (c *replayCmd) writeOut(a *app) error {
	switch {
	case c.Out == "":
		return errors.New(`--at needs --out DIR, since the live views always show the present; "daybook undo" takes changes back`)
	case c.Check:
		return errors.New("--check is for the live views, and does not go with --out")
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	cwd, err := os.Getwd()
	if err != nil {
		return err
	}
	for dir := guard.Abs(cwd, c.Out); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if guard.Locate(p, dir) != guard.Elsewhere {
			return fmt.Errorf("%s is among daybook's own files; choose another folder for --out", c.Out)
		}
	}
	past, err := call(a, api.ViewsAt, c.At.Point)
	if err != nil {
		return err
	}
	if err := fillFolder(c.Out, past.Files); err != nil {
		return err
	}
	result := api.Replayed{Events: past.Seq, Memories: past.Memories, Drift: []views.Problem{}}
	return emit(a, result, func() {
		say(fmt.Sprintf("wrote %s to %s, as of event %d", plain.Count(past.Memories, "memory", "memories"), c.Out, past.Seq))
	})
}

// fillFolder wants a new or empty folder, so that it holds one point alone and no file is lost.
func fillFolder(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if entries, err := fs.ReadDir(root.FS(), "."); err != nil {
		return err
	} else if len(entries) > 0 {
		return fmt.Errorf("%s is not empty; choose a new folder for --out", dir)
	}
	for name, data := range files {
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(name, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
