package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"daybook/internal/api"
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
	f, err := os.CreateTemp("", shown.Record.ID+"-*.json")
	if err != nil {
		return err
	}
	_, err = f.Write(shown.Record.JSON())
	if err = cmp.Or(errors.Join(err, f.Close()), runEditor(f.Name())); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}

	var result api.Written
	edited, err := readRecord(f.Name())
	if err == nil {
		result, err = call(a, api.Update, api.UpdateRequest{
			Caller: a.caller(c.Reason), ID: shown.Record.Name(), Patch: edited, Whole: true, IfRevision: &shown.Revision,
		})
	}
	if err != nil {
		return fmt.Errorf("edit %s: %w\nyour text is in %s; \"daybook update %[1]s %[3]s\" saves it", c.ID, err, f.Name())
	}
	return errors.Join(written(a, "edit "+c.ID, result, nil), os.Remove(f.Name()))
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
