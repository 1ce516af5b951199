package main

import (
	"errors"
	"fmt"

	"daybook/events"
	"daybook/internal/api"
)

type moveCmd struct {
	ID string `arg:"" help:"The memory."`
	To string `required:"" enum:"user,project" placeholder:"SCOPE" help:"user for your personal memory, or project."`
}

func (moveCmd) Help() string {
	return "It is saved in the new place and then retired in the old one, which keeps its history. If that is interrupted, run it again.\n\n" +
		examples(`move answer-in-english --to user`, `move run-gofmt-first --to project`)
}

func (c *moveCmd) Run(a *app) error {
	if err := a.onlyPerson("move a memory"); err != nil {
		return err
	}
	inPersonal := *a
	release, err := inPersonal.enterPersonal()
	if err != nil {
		return err
	}
	defer release()
	from, to, destination := a, &inPersonal, "personal memory"
	if c.To == "project" {
		from, to, destination = to, from, "a project"
	}
	result, err := transfer(from, to, c.ID, "Moved to "+destination)
	if err != nil {
		return fmt.Errorf("move %s to %s: %w", c.ID, destination, err)
	}
	return emit(a, result, func() { say(fmt.Sprintf("moved %s/%s to %s", result.Category, result.ID, destination)) })
}

// transfer retires a memory only once the other journal has it, so a crash can leave two but never none. Every step
// can be repeated.
func transfer(from, to *app, id, reason string) (result api.Written, err error) {
	source, err := call(from, api.Show, api.ShowRequest{ID: id, Fresh: true})
	switch {
	case err != nil:
		return result, err
	case source.Record.Status != events.StatusActive:
		return result, fmt.Errorf("it is %s, and only an active memory can be moved", source.Record.Status)
	}
	result, err = receive(to, source, reason)
	switch {
	case err != nil:
		return result, err
	case result.Status == api.StatusRejected:
		return result, errors.New(result.Reason)
	case result.Status == api.StatusPending:
		return result, errors.New("it has not been filed yet; run this again")
	}
	_, err = call(from, api.Move, api.MoveRequest{
		Caller: from.caller(reason), ID: source.Record.Name(), Type: events.MemoryRetired, IfRevision: &source.Revision,
	})
	if err != nil {
		return result, fmt.Errorf("it is in both places now, so run this again: %w", err)
	}
	return result, nil
}

// receive gives a store a memory, without its earlier wordings. If it has been there before, that one is brought back.
func receive(to *app, source api.Shown, reason string) (api.Written, error) {
	record := source.Record.Clone()
	record.Changes, record.UpdatedAt = nil, ""
	all, err := call(to, api.List, api.Selection{Category: record.Category})
	if err != nil {
		return api.Written{}, err
	}
	for _, there := range all {
		switch {
		case there.CreatedAt == record.CreatedAt && (there.ID == source.Record.ID || there.Title == record.Title):
			return bringBack(to, there, source, reason)
		case there.ID == record.ID:
			record.ID = ""
		}
	}
	save := api.SaveRequest{Caller: to.caller(reason), Record: record.JSON(), Cues: source.Cues, Force: true}
	effects, err := call(to, api.Effects, api.EffectsRequest{Save: &save})
	if err != nil {
		return api.Written{}, err
	}
	for _, e := range effects {
		if e.Type == events.MemoryUpdated && e.Before.Wording() != e.After.Wording() {
			return api.Written{}, fmt.Errorf("it would overwrite %s, which has the same title; retire or retitle one of them", e.Named)
		}
	}
	return call(to, api.Save, save)
}

// bringBack makes there, which is a memory's earlier copy, active and up to date.
func bringBack(to *app, there *events.Record, source api.Shown, reason string) (api.Written, error) {
	if there.Status != events.StatusActive {
		restore := api.MoveRequest{Caller: to.caller(reason), ID: there.Name(), Type: events.MemoryRestored}
		if _, err := call(to, api.Move, restore); err != nil {
			return api.Written{}, err
		}
	}
	record := source.Record.Clone()
	record.ID, record.Changes = there.ID, nil
	return call(to, api.Update, api.UpdateRequest{Caller: to.caller(reason), ID: there.Name(), Patch: record.JSON(), Whole: true, Cues: source.Cues})
}
