package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"daybook/internal/cli/terminal"
)

// A benchCase is one row of a table.
type benchCase struct {
	name string
	// next prepares a run. What it does itself is not timed.
	next func() (*exec.Cmd, error)
	// expect must be in the output of every run, so that a fast failure is never taken for speed.
	expect string
	slow   bool
}

// compare runs the cases in turn, and prints each one's times and its ratio to the first.
func (b *bench) compare(title string, cases []benchCase) error {
	times := make([][]time.Duration, len(cases))
	for run := range b.Runs {
		for i, l := range cases {
			if l.slow && run%10 != 0 {
				continue
			}
			cmd, err := l.next()
			if err != nil {
				return err
			}
			took, output, err := timed(cmd)
			if err != nil || !bytes.Contains(output, []byte(l.expect)) {
				return fmt.Errorf("%s: expected %q in %q: %w", l.name, l.expect, output, err)
			}
			if bytes.Contains(output, []byte("not being recalled")) {
				return fmt.Errorf("%s: %s", l.name, output)
			}
			times[i] = append(times[i], took)
		}
	}

	fmt.Printf("\n%s\n", title)
	t := terminal.NewTable(os.Stdout, "CASE", "RUNS", "MEDIAN", "95%", "TIMES THE FIRST")
	for i, l := range cases {
		median := percentile(times[i], 50)
		t.Row(l.name, fmt.Sprint(len(times[i])), millis(median), millis(percentile(times[i], 95)),
			fmt.Sprintf("%.1f", float64(median)/float64(percentile(times[0], 50))))
	}
	return t.Flush()
}

// timed runs a process from its start to its exit.
func timed(cmd *exec.Cmd) (took time.Duration, stdout []byte, err error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	stdout, err = cmd.Output()
	if took = time.Since(start); err != nil {
		err = fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return took, stdout, err
}

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[(len(times)-1)*p/100]
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
