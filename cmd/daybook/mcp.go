package main

import (
	"os"

	"daybook/tools/mcp"
)

type mcpCmd struct {
	Host string `placeholder:"NAME" help:"The coding agent that starts it, by the name of its program. By default the server finds that out."`
}

func (mcpCmd) Help() string {
	return "An agent starts this by itself after \"daybook install\". Give it to any other MCP client as a stdio server.\n\n" +
		examples(`mcp`, `-C /path/to/project mcp`)
}

func (c mcpCmd) Run(a *app, root *cli) error {
	return mcp.ServeHost(a.ctx, c.Host, root.Dir, os.Stdin, os.Stdout)
}
