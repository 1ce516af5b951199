package main

import (
	"daybook/events"
	"daybook/internal/api"
)

// Move is the arguments of the four commands that change a memory's status.
type Move struct {
	ID         string `arg:"" help:"The memory."`
	Reason     string `placeholder:"TEXT" help:"Why, for the audit trail."`
	IfRevision *int   `placeholder:"N" help:"Fail unless the memory is still at revision N."`
}

func (m *Move) run(a *app, command string, t events.Type) error {
	result, err := call(a, api.Move, api.MoveRequest{Caller: a.caller(m.Reason), ID: m.ID, Type: t, IfRevision: m.IfRevision})
	return written(a, command+" "+m.ID, result, err)
}

type (
	retireCmd    struct{ Move }
	restoreCmd   struct{ Move }
	archiveCmd   struct{ Move }
	unarchiveCmd struct{ Move }
)

func (c *retireCmd) Run(a *app) error    { return c.run(a, "retire", events.MemoryRetired) }
func (c *restoreCmd) Run(a *app) error   { return c.run(a, "restore", events.MemoryRestored) }
func (c *archiveCmd) Run(a *app) error   { return c.run(a, "archive", events.MemoryArchived) }
func (c *unarchiveCmd) Run(a *app) error { return c.run(a, "unarchive", events.MemoryUnarchived) }

func (retireCmd) Help() string {
	return "Its file is cleaned away after the grace period. The journal keeps it, so it can always be restored.\n\n" +
		examples(`retire poll-carriers --reason "Carriers push events now"`)
}

func (restoreCmd) Help() string { return examples(`restore poll-carriers`) }
func (archiveCmd) Help() string {
	return examples(`archive runbook/jenkins-agent --reason "Jenkins is switched off"`)
}
func (unarchiveCmd) Help() string { return examples(`unarchive jenkins-agent`) }
