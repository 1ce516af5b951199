package main

import (
	"fmt"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type backupCmd struct {
	File string `arg:"" type:"path" help:"Where to write it. Only an earlier backup of this journal is replaced."`
}

func (backupCmd) Help() string {
	return "It is safe while others write. The file holds every memory's text, and erase does not reach it.\n\n" + examples(`backup ~/project.daybook`)
}

func (c *backupCmd) Run(a *app) error {
	result, err := call(a, api.Backup, api.BackupRequest{Path: c.File})
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		say(fmt.Sprintf("wrote %s to %s\nhead %s", plain.Count(int(result.Seq), "event", "events"), result.Path, result.Head))
	})
}

type recoverCmd struct {
	File    string `arg:"" type:"path" help:"What backup wrote, or a continuous backup."`
	Replace bool   `help:"If the journal has other events, set it aside."`
	Salvage bool   `help:"If the file is damaged, recover the rest and record the gap."`
}

func (recoverCmd) Help() string {
	return "Adds the events that the journal lacks. Later events stay, and so do erasures.\n\n" + examples(`recover ~/project.daybook`)
}

func (c *recoverCmd) Run(a *app) error {
	result, err := call(a, api.Recover, api.RecoverRequest{Caller: a.caller(""), Path: c.File, Replace: c.Replace, Salvage: c.Salvage})
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		if !result.Changed {
			say("nothing to recover: the journal has every event of that backup")
			return
		}
		say(fmt.Sprintf("recovered: the journal has %s\nhead %s", plain.Count(int(result.Seq), "event", "events"), result.Head))
	})
}
