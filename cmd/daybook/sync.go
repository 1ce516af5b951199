package main

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/dustin/go-humanize"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/plain"
)

type syncCmd struct {
	Now    syncNowCmd    `cmd:"" default:"withargs" help:"Push and pull now. The service also does it by itself."`
	Join   syncJoinCmd   `cmd:"" help:"Start sharing this project's memories, or change how."`
	Status syncStatusCmd `cmd:"" help:"Show the team, what waits to be pushed, and what was set aside."`
	Leave  syncLeaveCmd  `cmd:"" help:"Stop sharing. The memories stay, here and with the team."`
}

func (syncCmd) Help() string {
	return examples(`sync join tls://nats.example.com --team shop --creds alice.creds`, `sync`, `sync status`)
}

type syncNowCmd struct {
	Full bool `help:"Compare the whole stream with the whole journal."`
}

func (c *syncNowCmd) Run(a *app) error {
	result, err := call(a, api.Sync, api.SyncRequest{Full: c.Full})
	if err != nil {
		return err
	}
	return printSynced(a, result, "")
}

type syncJoinCmd struct {
	URL       string         `arg:"" help:"The team's NATS server. Put commas between those of a cluster."`
	Team      string         `required:"" placeholder:"NAME" help:"One for each project that is shared."`
	Member    string         `placeholder:"NAME" help:"Your name in the stream's subjects. The default comes from your git user name."`
	Share     []categoryFlag `placeholder:"CATEGORY" help:"Share this too, besides decisions, runbooks, constraints and tech debt."`
	Creds     string         `type:"existingfile" xor:"login" placeholder:"FILE" help:"A NATS credentials file."`
	NKey      string         `name:"nkey" type:"existingfile" xor:"login" placeholder:"FILE" help:"A file with your nkey seed."`
	TokenFile string         `type:"existingfile" xor:"login" placeholder:"FILE" help:"A file with the server's token."`
	CA        string         `name:"ca" type:"existingfile" placeholder:"FILE" help:"Use TLS, and trust this certificate authority."`
	Replicas  int            `placeholder:"N" help:"Of the stream, if it has to be created. The default is 3 on a cluster, else 1."`
	MaxBytes  sizeFlag       `placeholder:"SIZE" help:"The size limit of the stream, such as 500MB, if it has to be created. By default it has one only if the account requires it."`
}

// A sizeFlag is a number of bytes, with or without a unit.
type sizeFlag int64

func (f *sizeFlag) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("%q should be a size such as 500MB or 2GiB", text)
	}
	*f = sizeFlag(size)
	return nil
}

func (c *syncJoinCmd) Run(a *app) error {
	caller := a.caller("")
	target := api.Target{
		URL: c.URL, Team: c.Team, Member: cmp.Or(c.Member, memberName(caller.Actor.Name)), Replicas: c.Replicas,
		MaxBytes: int64(c.MaxBytes), Creds: c.Creds, NKey: c.NKey, TokenFile: c.TokenFile, CA: c.CA,
	}
	target.Categories = categoriesOf(c.Share)
	result, err := call(a, api.Join, api.JoinRequest{Caller: caller, Target: target})
	if err != nil {
		return err
	}
	return printSynced(a, result, fmt.Sprintf("joined team %s as %s, sharing %s\n", result.Team, result.Member, folders(result.Categories)))
}

// memberName spells a person's name as a memory's id is spelled.
func memberName(person string) string {
	const longest = 40
	slug := (&events.Record{Category: "member", Title: person}).TitleSlug()
	return slug[:min(len(slug), longest)]
}

func printSynced(a *app, r api.Synced, lead string) error {
	if r.Erased > 0 { // the next service answers once the text is gone
		if _, err := call(a, api.SyncStatus, api.None{}); err != nil {
			return err
		}
	}
	if r.Refused > 0 {
		a.warn(fmt.Sprintf(`%s from the team could not be taken in; "daybook sync status" says why`, plain.Count(r.Refused, "event", "events")))
	}
	return emit(a, r, func() {
		say(fmt.Sprintf("%spushed %s, pulled %d", lead, plain.Count(r.Pushed, "event", "events"), r.Pulled))
		if r.Erased > 0 {
			say("erased " + plain.Count(r.Erased, "memory", "memories") + ", as the team asked")
		}
		if r.Conflicts > 0 {
			say(describeConflicts(r.Conflicts))
		}
	})
}

type syncStatusCmd struct{}

func (syncStatusCmd) Run(a *app) error {
	status, err := call(a, api.SyncStatus, api.None{})
	if err != nil {
		return err
	}
	return emit(a, status, func() { printTeam(status) })
}

func printTeam(s api.TeamStatus) {
	if !s.Joined {
		say(cmp.Or(s.Error, `in no team; "daybook sync join URL --team NAME" joins one`))
		return
	}
	t := terminal.NewTable(os.Stdout)
	t.Row("team", s.Team+" at "+s.URL)
	t.Row("member", s.Member+", device "+s.Device)
	t.Row("shares", folders(s.Categories))
	t.Row("state", describeSync(s))
	if s.LastSync != "" {
		t.Row("last sync", localTime(s.LastSync))
	}
	if s.Conflicts > 0 {
		t.Row("review", describeConflicts(s.Conflicts))
	}
	if s.Refused > 0 {
		t.Row("set aside", plain.Count(s.Refused, "event", "events"))
	}
	for _, item := range s.SetAside {
		t.Row("", fmt.Sprintf("in message %d from %s: %s", item.Message, item.Member, item.Reason))
	}
	_ = t.Flush()
}

func describeSync(s api.TeamStatus) string {
	waiting := plain.Count(s.Unpushed, "event", "events") + " to push"
	switch {
	case s.Error != "":
		return waiting + "; " + s.Error
	case s.Connected:
		return waiting + "; connected"
	}
	return waiting + "; connecting"
}

func describeConflicts(n int) string {
	return plain.Count(n, "change", "changes") + ` lost to a concurrent one; see "daybook review"`
}

func folders(categories []events.Category) string {
	names := make([]string, len(categories))
	for i, category := range categories {
		names[i] = category.Folder()
	}
	return strings.Join(names, ", ")
}

type syncLeaveCmd struct{}

func (syncLeaveCmd) Run(a *app) error {
	was, err := call(a, api.Leave, a.caller(""))
	if err != nil {
		return err
	}
	if was.Unpushed > 0 {
		a.warn(plain.Count(was.Unpushed, "event", "events") + " had not been pushed")
	}
	return emit(a, was, func() {
		if was.Team == "" {
			say("in no team")
		} else {
			say("left team " + was.Team)
		}
	})
}
