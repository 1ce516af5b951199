// Command daybook-hook relays one event of a coding agent to the project's service and prints the reply.
// The verdicts on file tools and on daybook's MCP tools it gives by itself.
//
//	daybook-hook [--host NAME] [--event NAME]
//
// It runs on every prompt, so it links as little as it can. It never hurts a session: whatever
// happens, it exits 0 within its deadline.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"daybook/internal/api/client"
	"daybook/internal/host"
	"daybook/internal/host/dialects"
	"daybook/internal/project"
)

func main() {
	if os.Getenv("DAYBOOK_DISABLE") == "1" {
		return
	}
	defer func() {
		if p := recover(); p != nil {
			fmt.Fprintln(os.Stderr, "daybook-hook:", p)
		}
	}()
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "daybook-hook:", err)
	}
}

func run(args []string) error {
	name := option(args, "--host")
	dialect, err := dialects.Named(name)
	if err != nil {
		return err
	}
	h := hook{dialect: dialect, event: option(args, "--event"), call: callService, exit: func() { os.Exit(0) }}
	if name == "" {
		h.borrowers = dialects.All()
	}
	return h.run(os.Stdin, os.Stdout)
}

// option returns the value of an option, or "". Package flag would refuse the options of a later release.
func option(args []string, name string) string {
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		}
		if arg == name && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

func callService(ctx context.Context, p project.Project, e *host.Event) (host.Reply, error) {
	return client.Call(ctx, client.Client{Project: p}, host.Relay, *e)
}
