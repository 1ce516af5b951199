// Command daybook-hook relays one event of Claude Code to the project's service and prints the answer.
//
// It runs on every prompt, so it links as little as it can. It never hurts a session: whatever
// happens, it exits 0 within its deadline.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"daybook/internal/api/hookapi"
	"daybook/internal/client"
	"daybook/internal/clock"
	"daybook/internal/notice"
	"daybook/internal/project"
)

const (
	maxInput = 16 << 20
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

	// The decoder stops at the end of the object, so standard input may stay open.
	var in hookapi.Input
	if err := json.NewDecoder(io.LimitReader(os.Stdin, maxInput)).Decode(&in); err != nil {
		fmt.Fprintln(os.Stderr, "daybook-hook: the input should be a hook's JSON object of at most 16 MiB:", err)
		return
	}
	deadline := started.Add(clock.Allow(in.Deadline()) - margin)
	watchdog.Reset(time.Until(deadline))
	ctx, cancel := context.WithDeadline(context.Background(), deadline.Add(-margin))
	defer cancel()

	if out := relay(ctx, &in); out != (hookapi.Output{}) {
		enc := json.NewEncoder(os.Stdout)
		enc.SetEscapeHTML(false)
		_ = enc.Encode(out) // nobody is left to tell
	}
}

func relay(ctx context.Context, in *hookapi.Input) hookapi.Output {
	dir := os.Getenv("CLAUDE_PROJECT_DIR")
	if dir == "" {
		dir = in.Cwd
	}
	p, err := project.Find(dir)
	if err != nil || !p.Enabled() {
		return hookapi.Output{}
	}
	for _, text := range []*string{&in.Prompt, &in.Error, &in.LastMessage, &in.ToolInput.Command} {
		*text = shorten(*text)
	}
	request := hookapi.Request{Input: *in, Launch: p.Launch, PluginRoot: os.Getenv("CLAUDE_PLUGIN_ROOT")}
	out, err := client.Call(ctx, client.Client{Project: p}, hookapi.Hook, request)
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
	first, err := notice.Board(p.JournalDir).First(in.Session + cause.Error())
	if !first && (err == nil || in.Event != hookapi.SessionStart) {
		return hookapi.Output{}
	}
	return hookapi.Output{SystemMessage: "daybook: memories are not being recalled: " + cause.Error()}
}
