package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"daybook/internal/api/client"
	"daybook/internal/cli/terminal"
)

// A footprint is what a service uses, as Linux reports it.
type footprint struct {
	residentMB, peakMB int
	privateMB          int // without the mapped files, which services share
	cpu                time.Duration
}

func (s *store) footprint() (f footprint, err error) {
	proc := fmt.Sprint("/proc/", client.ReadInfo(s.JournalDir).PID)
	status, err := os.ReadFile(filepath.Join(proc, "status"))
	if err != nil {
		return f, fmt.Errorf("memory is only measured on Linux: %w", err)
	}
	for line := range strings.Lines(string(status)) {
		var kB int
		if _, err := fmt.Sscanf(line, "VmRSS: %d kB", &kB); err == nil {
			f.residentMB = kB >> 10
		} else if _, err := fmt.Sscanf(line, "VmHWM: %d kB", &kB); err == nil {
			f.peakMB = kB >> 10
		} else if _, err := fmt.Sscanf(line, "RssAnon: %d kB", &kB); err == nil {
			f.privateMB = kB >> 10
		}
	}
	threads, _ := filepath.Glob(filepath.Join(proc, "task", "*", "schedstat"))
	for _, thread := range threads {
		var onCPU time.Duration
		if stat, err := os.ReadFile(thread); err == nil {
			_, _ = fmt.Sscan(string(stat), (*int64)(&onCPU))
		}
		f.cpu += onCPU
	}
	return f, nil
}

// idle measures services that have started, answered a prompt and a save, and then been left alone.
func (b *bench) idle() error {
	const watched = 10 * time.Second
	stores, err := b.open(small, large)
	if err != nil {
		return err
	}
	fmt.Println("\nThe idle service")
	t := terminal.NewTable(os.Stdout, "STORE", "RESIDENT", "PEAK", "OF A CORE")
	for _, s := range stores {
		if err := s.restart(); err != nil {
			return err
		}
		before, err := s.footprint()
		if err != nil {
			return err
		}
		time.Sleep(watched)
		after, err := s.footprint()
		if err != nil {
			return err
		}
		t.Row(s.String(), fmt.Sprint(after.residentMB, " MB"), fmt.Sprint(after.peakMB, " MB"),
			fmt.Sprintf("%.2f%%", 100*float64(after.cpu-before.cpu)/float64(watched)))
	}
	return t.Flush()
}

// restart leaves a service that has been used, and has come to rest.
func (s *store) restart() error {
	if err := s.stop(); err != nil {
		return err
	}
	if _, _, err := timed(s.daybook(s.newDecision().JSON(), "save", "-")); err != nil {
		return err
	}
	if _, _, err := timed(s.hook(s.question(s.Root))); err != nil {
		return err
	}
	return s.waitUntilIdle()
}
