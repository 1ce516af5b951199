package main

import (
	"context"
	"errors"
	"os"

	"daybook/internal/cli/terminal"
)

// A listing is a result that the service gives a page at a time, and that may be followed.
type listing[Line any] struct {
	columns []string
	row     func(Line) []string
	empty   string // said if there are no lines
	follow  bool   // an interrupt is how it ends
	next    func() (lines []Line, last bool, err error)
}

// print writes each page as it arrives, as rows of a table or as lines of JSON.
func (l listing[Line]) print(a *app) error {
	table := terminal.NewTable(os.Stdout, l.columns...)
	for found := false; ; {
		lines, last, err := l.next()
		if l.follow && errors.Is(err, context.Canceled) {
			return nil
		}
		if err == nil && len(lines) > 0 {
			found, err = true, l.printPage(a, table, lines)
		}
		if err != nil {
			return err
		}
		if last {
			if !found && !a.json {
				hint(l.empty)
			}
			return nil
		}
	}
}

func (l listing[Line]) printPage(a *app, table *terminal.Table, lines []Line) error {
	if a.json {
		return emitLines(lines)
	}
	for _, line := range lines {
		table.Row(l.row(line)...)
	}
	return table.Flush()
}
