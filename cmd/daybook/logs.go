package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"daybook/internal/api"
	"daybook/internal/clock"
	"daybook/internal/logs"
	"daybook/internal/terminal"
)

type logsCmd struct {
	Type    []string   `placeholder:"TYPE" help:"Only the types that begin with this, such as retrieval or guard.deny."`
	Level   logs.Level `enum:"debug,info,warning,error" default:"info" help:"Only this level and above: debug, info, warning or error. At debug, memories are named."`
	Hook    string     `placeholder:"EVENT" help:"Only this hook, such as UserPromptSubmit."`
	Session string     `placeholder:"ID" help:"Only this session."`
	Since   string     `placeholder:"TIME" help:"From this date, time or age."`
	Until   string     `placeholder:"TIME" xor:"end" help:"Up to this one."`
	Last    uint       `short:"n" placeholder:"N" help:"Only the last N lines."`
	Follow  bool       `short:"f" xor:"end" help:"Keep printing lines as they are recorded."`
}

func (logsCmd) Help() string {
	return examples(`logs -n 20`, `logs --type retrieval --level debug`, `logs --level error --since 2d`, `logs --follow --json`)
}

func (c *logsCmd) Run(a *app) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	table := terminal.NewTable(os.Stdout, "WHEN", "LEVEL", "TYPE", "HOOK", "TOOK", "WHAT")
	for found := false; ; {
		page, err := call(a, api.Logs, request)
		if c.Follow && errors.Is(err, context.Canceled) {
			return nil
		} else if err != nil {
			return err
		}
		if len(page.Lines) > 0 {
			found = true
			if err := printLogs(a, table, page.Lines); err != nil {
				return err
			}
		}
		if page.Done && !c.Follow {
			if !found && !a.json {
				hint("No lines match.")
			}
			return nil
		}
		request.After, request.Last, request.Wait = page.After, 0, page.Done
	}
}

func (c *logsCmd) request() (api.LogsRequest, error) {
	since, sinceErr := api.ParsePoint(c.Since, clock.Now(), api.StartOfDay)
	until, untilErr := api.ParsePoint(c.Until, clock.Now(), api.EndOfDay)
	if since.Seq != 0 || until.Seq != 0 {
		return api.LogsRequest{}, errors.New("the log has no sequence numbers; give a date such as 2026-03-01, or an age such as 2d")
	}
	return api.LogsRequest{
		Last:   int(c.Last),
		Filter: logs.Filter{Types: names(c.Type), Level: c.Level, Hook: c.Hook, Session: c.Session, Since: since.Time, Until: until.Time},
	}, cmp.Or(sinceErr, untilErr)
}

func printLogs(a *app, table *terminal.Table, lines []logs.Line) error {
	if a.json {
		return emitLines(lines)
	}
	for _, line := range lines {
		took := "-"
		if line.Millis != nil {
			took = millis(*line.Millis)
		}
		table.Row(inLocalZone(line.Time, "2006-01-02 15:04:05"), string(line.Level), line.Type, cmp.Or(line.Hook, "-"), took, particulars(line))
	}
	return table.Flush()
}

func particulars(line logs.Line) string {
	const keyLength = 8
	words := []string{line.Data.Reason}
	for _, name := range slices.Sorted(maps.Keys(line.Data.Numbers)) {
		words = append(words, fmt.Sprintf("%s=%.6g", name, line.Data.Numbers[name]))
	}
	for _, r := range line.Data.Results {
		if words = append(words, cmp.Or(r.ID, r.Key[:keyLength])); r.Score != 0 {
			words = append(words, fmt.Sprintf("(%.2f)", r.Score))
		}
	}
	if line.Error != nil {
		words = append(words, line.Error.Message)
	}
	return strings.Join(words, " ")
}

func millis(ms float64) string { return fmt.Sprintf("%.1f ms", ms) }
