// Command daybook-hook relays one event of Claude Code to the project's service and prints the answer.
// The verdicts on file tools and on daybook's MCP tools it gives by itself.
//
// It runs on every prompt, so it links as little as it can. It never hurts a session: whatever
// happens, it exits 0 within its deadline.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"daybook/internal/api/client"
	"daybook/internal/api/hookapi"
	"daybook/internal/capture/spool"
	"daybook/internal/host/guard"
	"daybook/internal/lib/clock"
	"daybook/internal/notice"
	"daybook/internal/project"
)

const (
	// inputTimeout is the deadline until the input says which event this is.
	inputTimeout = 450 * time.Millisecond
	// margin is kept for the start of the process, and again for telling the user of a failure.
	margin = 40 * time.Millisecond
)

func main() {
	started := time.Now()
	if os.Getenv("DAYBOOK_DISABLE") == "1" {
		return
	}
	defer func() {
		if p := recover(); p != nil {
			fmt.Fprintln(os.Stderr, "daybook-hook:", p)
		}
	}()
	// The last resort, for a call that no context can interrupt.
	watchdog := time.AfterFunc(clock.Allow(inputTimeout), func() { os.Exit(0) })

	in, event, err := hookapi.Decode(os.Stdin)
	if err != nil {
		fmt.Fprintln(os.Stderr, "daybook-hook: the input should be a hook's JSON object of at most 16 MiB:", err)
		return
	}
	deadline := started.Add(clock.Allow(in.Deadline()) - margin)
	watchdog.Reset(time.Until(deadline))
	ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(-margin))
	defer cancel()

	p, err := project.Find(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), in.Cwd))
	if err != nil || !p.Enabled() {
		return
	}
	if verdict := guard.Decide(p, &in, event); verdict != nil {
		answer(hookapi.Output{Specific: verdict})
		relay(ctx, p, &in, false) // only for the record, so the verdict holds without a service
	} else if guard.Target(&in) == "" { // any other file is no business of the service
		out := relay(ctx, p, &in, false)
		if out.Patience > 0 {
			watchdog.Reset(time.Until(deadline) + out.Patience)
			ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(out.Patience-margin))
			defer cancel()
			out = relay(ctx, p, &in, true)
		}
		answer(out)
	}
}

func answer(out hookapi.Output) {
	if out != (hookapi.Output{}) {
		enc := json.NewEncoder(os.Stdout)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(out) // nobody is left to tell
	}
}

func relay(ctx context.Context, p project.Project, in *hookapi.Input, patient bool) hookapi.Output {
	for _, text := range []*string{&in.Prompt, &in.Error, &in.LastMessage, &in.ToolInput.Command, &in.ToolInput.Description} {
		*text = shorten(*text)
	}
	request := hookapi.Request{Input: *in, Launch: p.Launch, At: clock.Now().UnixMilli(), PluginRoot: os.Getenv("CLAUDE_PLUGIN_ROOT")}
	spoolTrigger(p, &request)
	until, _ := ctx.Deadline()
	request.Until, request.Patient = until.UnixMilli(), patient
	out, err := client.Call(ctx, client.Client{Project: p}, hookapi.Hook, request)
	if err != nil && in.Tracked() {
		if err := spool.PutMissed(p.JournalDir, &request); err != nil && !in.Speaks() {
			notice.NewBoard(p.JournalDir, nil).Raise("agent-spool", "Agents are not being tracked: "+err.Error()) // nobody else is left to tell
		}
	}
	if err != nil && in.Speaks() {
		return failure(p, in, err)
	}
	return out
}

// shorten keeps the two ends of a long text, which is where a person writes around what they pasted.
func shorten(text string) string {
	const half = 100 << 10 // so that all of them fit in one request
	if len(text) <= 2*half {
		return text
	}
	return text[:half] + "\n" + text[len(text)-half:]
}

// failure tells the user once a session. Where it cannot even note that, it speaks only at the start.
func failure(p project.Project, in *hookapi.Input, cause error) hookapi.Output {
	first, err := notice.NewBoard(p.JournalDir, nil).First("unreachable:" + in.Session + cause.Error())
	if !first && (err == nil || in.Event != hookapi.SessionStart) {
		return hookapi.Output{}
	}
	return hookapi.Output{SystemMessage: "daybook: memories are not being recalled: " + cause.Error()}
}
