package main

import (
	"os"

	"daybook/tools/mcp"
)

type mcpCmd struct{}

func (mcpCmd) Help() string {
	return "The Claude Code plugin starts this by itself. Give it to any other MCP client as a stdio server.\n\n" +
		examples(`mcp`, `-C /path/to/project mcp`)
}

func (mcpCmd) Run(a *app, root *cli) error { return mcp.Serve(a.ctx, root.Dir, os.Stdin, os.Stdout) }
