package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"daybook/internal/api"
	"daybook/internal/api/client"
	"daybook/internal/secrets"
)

type editCmd struct {
	ID     string `arg:"" help:"The memory."`
	Reason string `placeholder:"TEXT" help:"Why, for the audit trail."`
}

func (editCmd) Help() string {
	return "Opens the record in $VISUAL or $EDITOR. If the result cannot be saved, your text is kept in a file.\n\n" +
		examples(`edit use-postgres`)
}

func (c *editCmd) Run(a *app) error {
	shown, err := call(a, api.Show, api.ShowRequest{ID: c.ID, Fresh: true})
	if err != nil {
		return err
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	if err := client.CheckOwner(p); err != nil {
		return err
	}
	dir, err := p.NewEditDir(shown.Record.ID)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, shown.Record.ID+".json")
	if err = os.WriteFile(path, shown.Record.JSON(), 0o600); err == nil {
		err = runEditor(path)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}

	var result api.Written
	edited, err := readRecord(path)
	if err == nil {
		result, err = call(a, api.Update, api.UpdateRequest{
			Caller: a.caller(c.Reason), ID: shown.Record.Name(), Patch: edited, Whole: true, IfRevision: &shown.Revision,
		})
	}
	if err != nil {
		return fmt.Errorf("edit %s: %w\nyour text is in %s; \"daybook update %[1]s %[3]s\" saves it", c.ID, err, path)
	}
	return errors.Join(written(a, "edit "+c.ID, result, nil), os.RemoveAll(dir))
}

// runEditor goes through the shell as git does, since the variable may hold arguments.
func runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	cmd := exec.Command("/bin/sh", "-c", editor+` "$1"`, "sh", path)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor %q failed, so nothing was changed: %w", editor, err)
	}
	return nil
}

// oldEditFiles returns the files in the temporary directory that are named as the first release named an edit
// of one of the memories. They may be another project's, so they are only pointed out.
func oldEditFiles(ids []string) (paths []string) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		stem, isJSON := strings.CutSuffix(entry.Name(), ".json")
		id, numbered := strings.CutSuffix(strings.TrimRight(stem, "0123456789"), "-")
		if isJSON && numbered && secrets.Among(ids, id) {
			paths = append(paths, filepath.Join(os.TempDir(), entry.Name()))
		}
	}
	return paths
}
