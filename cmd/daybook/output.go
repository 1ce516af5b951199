package main

import (
	"fmt"
	"os"

	"daybook/internal/lib/jsondoc"
	"daybook/internal/lib/plain"
)

// say prints a line of the result for people.
func say(text string) { fmt.Println(plain.Text(text)) }

// hint prints a line that is no part of the result.
func hint(text string) { fmt.Fprintln(os.Stderr, plain.Text(advice(text))) }

// emit prints a result as JSON if that was asked for, and else calls human.
func emit[T any](a *app, result T, human func()) error {
	if !a.json {
		human()
		return nil
	}
	data, err := jsondoc.Format(result)
	if err == nil {
		_, err = os.Stdout.Write(data)
	}
	return err
}

// emitLines prints each of some results as a line of JSON.
func emitLines[T any](lines []T) error {
	var out []byte
	for _, line := range lines {
		data, err := jsondoc.Line(line)
		if err != nil {
			return err
		}
		out = append(out, data...)
	}
	_, err := os.Stdout.Write(out)
	return err
}
