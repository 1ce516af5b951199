package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"daybook/internal/api"
	"daybook/internal/lib/clock"
	"daybook/internal/lib/plain"
	"daybook/projections/audit"
)

type auditCmd struct {
	ID      string   `arg:"" optional:"" help:"Only this memory."`
	Type    []string `placeholder:"TYPE" help:"Only these events: memory.retired, just retired, or a family such as memory."`
	Actor   string   `placeholder:"ACTOR" help:"Only this kind (user, agent, hook, consumer, file, import), name, or kind:name."`
	Session string   `placeholder:"ID" help:"Only this session."`
	Since   string   `placeholder:"POINT" help:"From this sequence number, date, time or age."`
	Until   string   `placeholder:"POINT" help:"Up to this one."`
	Follow  bool     `short:"f" help:"Keep printing events as they happen."`
}

func (auditCmd) Help() string {
	return examples(`audit --type memory.retired`, `audit use-postgres`, `audit --actor agent --since 2d`, `audit --follow --json`)
}

func (c *auditCmd) Run(a *app) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	return listing[audit.Line]{
		columns: []string{"SEQ", "WHEN", "EVENT", "WHO", "MEMORY", "WHY"}, row: auditRow,
		empty: "No events match.", follow: c.Follow,
		next: func() ([]audit.Line, bool, error) {
			page, err := call(a, api.Audit, request)
			request.From, request.Wait = page.Next, page.Done
			return page.Lines, page.Done && !c.Follow || request.To > 0 && page.Next > request.To, err
		},
	}.print(a)
}

func (c *auditCmd) request() (api.AuditRequest, error) {
	since, sinceErr := api.ParsePoint(c.Since, clock.Now(), api.StartOfDay)
	until, untilErr := api.ParsePoint(c.Until, clock.Now(), api.EndOfDay)
	types, err := api.EventTypes(c.Type)
	return api.AuditRequest{
		ID: c.ID, From: since.Seq, To: until.Seq,
		Filter: audit.Filter{Types: types, Actor: c.Actor, Session: c.Session, Since: since.Time, Until: until.Time},
	}, cmp.Or(sinceErr, untilErr, err)
}

func auditRow(line audit.Line) []string {
	return []string{strconv.FormatUint(line.Seq, 10), localTime(line.Time), string(line.Type), line.Actor.String(), cmp.Or(line.Memory, "-"), why(line)}
}

func why(line audit.Line) string {
	var notes []string
	switch {
	case line.Other != "" && line.Type.IsMark():
		notes = append(notes, "with "+line.Other)
	case line.Other != "":
		notes = append(notes, "replaced by "+line.Other)
	}
	if line.Committed {
		notes = append(notes, describeCommit(line))
	}
	if line.Rule != "" {
		notes = append(notes, "rule "+string(line.Rule))
	}
	if line.CauseSeq > 0 {
		notes = append(notes, fmt.Sprintf("caused by %d", line.CauseSeq))
	}
	if line.Author != nil {
		notes = append(notes, "from "+line.Author.String())
	}
	if name := hostBehind(*cmp.Or(line.Author, &line.Actor), line.Type); name != "" {
		notes = append(notes, "in "+name)
	}
	if line.Via != "" {
		notes = append(notes, "on "+cmp.Or(line.Actor.Host, line.Device)+" via "+line.Via)
	}
	text := line.Reason
	if text == "" && line.Memory == "" && line.Title != "" {
		text = `"` + plain.Clip(line.Title, 60) + `"`
	}
	if len(notes) > 0 {
		text += " (" + strings.Join(notes, ", ") + ")"
	}
	return text
}

// describeCommit names the commit that a change was adopted from, as far as git knew it.
func describeCommit(line audit.Line) string {
	text := fmt.Sprintf("commit %.7s", line.Commit)
	if line.CommitAuthor != "" {
		text += " by " + line.CommitAuthor
	}
	if line.Subject != "" {
		text += ` "` + line.Subject + `"`
	}
	return text
}
