package main

import (
	"errors"
	"fmt"
	"strings"

	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

type eraseCmd struct {
	ID     string `arg:"" help:"The memory, or the event id of a rejected or held draft."`
	Yes    bool   `help:"Confirm it. An erasure cannot be undone."`
	DryRun bool   `help:"Only show what would be erased."`
}

const unreached = "Erasing does not reach earlier backups, copies of the repository, git history or your agents' transcripts. " +
	"If it was a secret, rotate it."

var errUnconfirmed = errors.New("an erasure cannot be undone; add --yes to confirm it, or --dry-run to see what it covers")

func (eraseCmd) Help() string {
	return "The text goes from every revision, proposal, file and the continuous backup, and from your team's stream and devices. Who did what and when stays. " +
		unreached + "\n\n" + examples(`erase staging-password --yes`)
}

func (c *eraseCmd) Run(a *app) error {
	if !c.Yes && !c.DryRun {
		return errUnconfirmed
	}
	result, err := erase(a, api.EraseRequest{ID: c.ID, DryRun: c.DryRun})
	if err != nil {
		return err
	}
	return emit(a, result, func() { printErased(result, c.DryRun) })
}

// erase returns once the journal has been rewritten and checked, and the team's stream too if it can be.
func erase(a *app, r api.EraseRequest) (api.Erased, error) {
	r.Caller = a.caller("")
	result, err := call(a, api.Erase, r)
	result.Unreached = append(result.Unreached, oldEditFiles(result.Memories)...)
	if err != nil || r.DryRun {
		return result, err
	}
	verified, err := call(a, api.Verify, api.VerifyRequest{Caller: a.caller("")})
	if err == nil {
		err = damage(verified)
	}
	if err != nil {
		return result, fmt.Errorf("the erasure is recorded, and will be finished when the journal can be rewritten: %w", err)
	}
	team, err := call(a, api.SyncStatus, api.None{})
	if team.Joined && len(result.Memories) > 0 {
		if _, err := call(a, api.Sync, api.SyncRequest{}); err != nil {
			result.Unreached = append(result.Unreached, "the team, until a sync succeeds: "+err.Error())
		}
	}
	return result, err
}

func printErased(r api.Erased, dryRun bool) {
	verb := "erased"
	if dryRun {
		verb = "would erase"
	}
	for _, id := range r.Memories {
		say(verb + " " + id)
	}
	say(verb + " the text of " + plain.Count(r.Events, "event", "events"))
	if len(r.Mentions) > 0 {
		say("still named in: " + strings.Join(r.Mentions, ", "))
	}
	for _, path := range r.Unreached {
		say("not reached: " + path)
	}
	if r.Events > 0 {
		say(unreached)
	}
}
