package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"daybook/internal/api"
	"daybook/internal/host"
	"daybook/internal/lib/plain"
)

type recalledCmd struct {
	Session string `placeholder:"ID" help:"Only this session."`
	Limit   int    `short:"n" default:"20" help:"At most this many events."`
}

func (recalledCmd) Help() string { return examples(`recalled`, `recalled -n 5 --json`) }

var occasions = map[host.Kind]string{
	host.Prompt:        "prompt",
	host.SessionStart:  "briefing",
	host.AfterTool:     "file",
	host.ToolFailure:   "tool failure",
	host.SubagentStart: "subagent",
}

func (c *recalledCmd) Run(a *app) error {
	if c.Limit < 1 {
		return errors.New("--limit should be at least 1")
	}
	recalls, err := call(a, api.Recalled, api.RecalledRequest{Session: c.Session, Limit: c.Limit})
	if err != nil {
		return err
	}
	return emit(a, recalls, func() {
		if len(recalls) == 0 {
			hint("No prompt has been seen lately.")
		}
		for _, r := range recalls {
			heading := fmt.Sprintf("%s  %.8s  %s", localTime(r.Time), plain.Line(r.Session), cmp.Or(occasions[host.Kind(r.Hook)], r.Hook))
			if r.Prompt != "" {
				heading += ": " + r.Prompt
			}
			say(heading)
			if r.JudgeError != "" {
				say("    the judge failed: " + plain.Line(r.JudgeError))
			}
			if r.Silent != "" {
				say("    nothing (" + strings.ReplaceAll(r.Silent, "_", " ") + ")")
			}
			for _, m := range r.Memories {
				line := "    " + m.String()
				if m.Personal {
					line += " (personal)"
				}
				if m.Score > 0 {
					line += fmt.Sprintf(" (%.2f)", m.Score)
				}
				say(line)
			}
		}
	})
}
