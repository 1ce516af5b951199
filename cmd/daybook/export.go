package main

import (
	"errors"
	"os"

	"daybook/internal/api"
	"daybook/tools/importers"
)

type exportCmd struct {
	Format   string       `enum:"jsonl,markdown,agents" default:"jsonl" help:"jsonl, which import reads, markdown, for people, or agents, which writes the standing rules into AGENTS.md."`
	Budget   int          `default:"4000" placeholder:"BYTES" help:"The most that the rules in AGENTS.md may take."`
	Status   string       `enum:"active,retired,archived,all" default:"all" help:"One of active, retired, archived or all."`
	Category categoryFlag `short:"c" placeholder:"CATEGORY" help:"Only this category."`
}

func (exportCmd) Help() string {
	return `It prints each memory as it is now. "daybook backup" also keeps the history.` + "\n\n" + examples(
		`export > memory.jsonl`,
		`export --format markdown --status active > MEMORIES.md`,
		`export --format agents`,
		`export -c runbook | daybook -C ../other-project import -`,
	)
}

func (c *exportCmd) Run(a *app) error {
	if c.Format == "agents" {
		return c.writeDigest(a)
	}
	asMarkdown := c.Format == "markdown"
	if asMarkdown && a.json {
		return errors.New("export: choose --json or --format markdown, not both")
	}
	among, err := Filters{Status: c.Status, Category: c.Category}.selection()
	if err != nil {
		return err
	}
	memories, err := call(a, api.Export, among)
	if err != nil {
		return err
	}
	return importers.Export(os.Stdout, memories, asMarkdown)
}
