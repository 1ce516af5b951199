// Command daybook-hook relays one event of a coding agent to the project's service and prints the reply.
// The verdicts on file tools and on daybook's MCP tools it gives by itself.
//
// It runs on every prompt, so it links as little as it can. It never hurts a session: whatever
// happens, it exits 0 within its deadline.
package main

import (
	"context"
	"fmt"
	"os"

	"daybook/internal/api/client"
	"daybook/internal/host"
	"daybook/internal/host/claude"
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
	h := hook{dialect: claude.Host{}, call: callService, exit: func() { os.Exit(0) }}
	if err := h.run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "daybook-hook:", err)
	}
}

func callService(ctx context.Context, p project.Project, e *host.Event) (host.Reply, error) {
	return client.Call(ctx, client.Client{Project: p}, host.Relay, *e)
}
