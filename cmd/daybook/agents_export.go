package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"daybook/internal/lib/durable"
	"daybook/internal/project"
	"daybook/projections/agents"
)

type agentsExportCmd struct {
	Out string `short:"o" placeholder:"FILE" help:"Write here, inside the project, or to standard output for \"-\". The default is docs/sessions/<time>-pipeline.json."`
}

func (c *agentsExportCmd) Run(a *app, parent *agentsCmd) error {
	summary, err := parent.summary(a, false)
	if err != nil {
		return err
	}
	if len(summary.Sessions) == 0 {
		return errors.New(`no agent has run in this session; "daybook agents status --all" shows every session`)
	}
	name, data, err := agents.Export(summary.Sessions[0], summary.Runs, time.Local)
	if err != nil {
		return err
	}
	p, _ := a.project() // the call has found it
	path := c.Out
	switch {
	case path == "-":
		_, err := os.Stdout.Write(data)
		return err
	case path == "":
		path = filepath.Join(p.Worktree, "docs", "sessions", name)
	case !filepath.IsAbs(path):
		path = filepath.Join(p.Launch, path)
	}
	if path, err = writeInside(p.Worktree, path, data); err != nil {
		return err
	}
	return emit(a, struct {
		Path string `json:"path"`
	}{path}, func() { say("wrote " + path) })
}

// writeInside writes a file inside the checkout at root, and returns its real path. It writes through a handle
// on root, so a symlink that is swapped in after the check cannot lead outside.
func writeInside(root, path string, data []byte) (string, error) {
	resolved, err := resolve(path)
	if err != nil {
		return "", err
	}
	inside, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s leads out of the project; choose a file within %s, or --out - to print it", path, root)
	}
	for _, reserved := range []string{".git", project.MemoryDir} {
		if strings.HasPrefix(strings.ToLower(filepath.ToSlash(inside))+"/", reserved+"/") {
			return "", fmt.Errorf("%s is within %s; choose another folder", path, reserved)
		}
	}
	top, err := os.OpenRoot(root)
	if err != nil {
		return "", err
	}
	defer top.Close()
	if err := top.MkdirAll(filepath.Dir(inside), 0o755); err != nil {
		return "", err
	}
	dir, err := top.OpenRoot(filepath.Dir(inside))
	if err != nil {
		return "", err
	}
	defer dir.Close()
	return resolved, durable.Replace(dir, filepath.Base(inside), data)
}

// resolve follows the symlinks in as much of an absolute path as exists.
func resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is a symlink that leads nowhere; remove it, or choose another file", path)
	}
	resolved, err = resolve(filepath.Dir(path))
	return filepath.Join(resolved, filepath.Base(path)), err
}
