package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"daybook/internal/activity/logs"
	"daybook/internal/api"
	"daybook/internal/lib/clock"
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
	return listing[logs.Line]{
		columns: []string{"WHEN", "LEVEL", "TYPE", "HOOK", "TOOK", "WHAT"}, row: logRow,
		empty: "No lines match.", follow: c.Follow,
		next: func() ([]logs.Line, bool, error) {
			page, err := call(a, api.Logs, request)
			request.After, request.Last, request.Wait = page.After, 0, page.Done
			return page.Lines, page.Done && !c.Follow, err
		},
	}.print(a)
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

func logRow(line logs.Line) []string {
	took := "-"
	if line.Millis != nil {
		took = millis(*line.Millis)
	}
	return []string{inLocalZone(line.Time, "2006-01-02 15:04:05"), string(line.Level), line.Type, cmp.Or(line.Hook, "-"), took, logDetails(line)}
}

func logDetails(line logs.Line) string {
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
