package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"daybook/events"
	"daybook/internal/cli/terminal"
)

// readRecord reads a file, or standard input for "" and "-". It stops just past the limit.
func readRecord(path string) ([]byte, error) {
	in := os.Stdin
	if path != "" && path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		in = f
	} else if path == "" && terminal.IsTerminal(in) {
		hint("Reading from the terminal; end with Ctrl-D. See --help for other ways.")
	}
	data, err := io.ReadAll(io.LimitReader(in, events.MaxRecordBytes+1))
	if len(data) > events.MaxRecordBytes {
		return nil, events.ErrTooLarge
	}
	return data, err
}

// confirm asks the person at the terminal. No terminal, or no answer, means no.
func confirm(question string) bool {
	if !terminal.IsTerminal(os.Stdin) {
		return false
	}
	fmt.Fprint(os.Stderr, question, " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
}

// categoryNames lists the categories for a help text.
func categoryNames() string {
	var names []string
	for _, c := range events.Categories() {
		names = append(names, string(c))
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// categoryFlag accepts a category by any of its names.
type categoryFlag events.Category

func (c *categoryFlag) UnmarshalText(text []byte) error {
	category, err := events.ParseCategory(string(text))
	*c = categoryFlag(category)
	return err
}
