package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/events"
	"daybook/internal/cli/terminal"
	"daybook/internal/project"
)

// growth measures the disk that one update takes, once the record's history is as long as it gets.
func (b *bench) growth() error {
	const fieldBytes, before, runs = 419, 60, 10
	s, err := b.device()
	if err != nil {
		return err
	}
	s.corpus, b.stores = newCorpus(), append(b.stores, s)
	record, content := s.newDecision(), s.decision()
	record.Content = content
	run := func(stdin []byte, args ...string) error {
		_, _, err := timed(s.daybook(stdin, args...))
		return err
	}
	reworded := func() []byte {
		content.Context = s.text(fieldBytes)[:fieldBytes-1] + "."
		return record.JSON()
	}
	update := func() error { return run(reworded(), "update", record.ID, "-") }
	edit := func() error {
		path := filepath.Join(s.views(), record.Category.Folder(), record.ID+".json")
		file, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		found, err := events.ParseView(file, record.Category, record.ID)
		if err != nil {
			return err
		}
		reworded()
		found.Content = content
		return errors.Join(os.WriteFile(path, found.JSON(), 0o600), run(nil, "wait"))
	}
	err = run(reworded(), "save", "-")
	for i := 0; i < before && err == nil; i++ {
		err = update()
	}
	if err != nil {
		return err
	}

	fmt.Printf("\nDisk for an update of a %d-byte field, after %d others (stream and backup, largest of %d)\n", fieldBytes, before, runs)
	t := terminal.NewTable(os.Stdout)
	for _, way := range []struct {
		name   string
		change func() error
	}{
		{"daybook update", update},
		{"daybook save, with its proposal", func() error { return run(reworded(), "save", "-") }},
		{"an edit of the file", edit},
	} {
		var largest int64
		for range runs {
			cost, err := s.cost(way.change)
			if err != nil {
				return fmt.Errorf("%s: %w", way.name, err)
			}
			largest = max(largest, cost)
		}
		t.Row(way.name, fmt.Sprintf("%.1f KB", float64(largest)/1000))
	}
	return t.Flush()
}

// cost returns the bytes that a change adds to the two copies of the journal.
func (s *store) cost(change func() error) (int64, error) {
	before, beforeErr := s.storedBytes()
	changeErr := change()
	after, err := s.storedBytes()
	if err = errors.Join(beforeErr, changeErr, err); err == nil && after == before {
		err = errors.New("it stored nothing")
	}
	return after - before, err
}

func (s *store) storedBytes() (total int64, err error) {
	add := func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			total += info.Size()
		}
		return err
	}
	blocks := filepath.Join(s.JournalDir, "store/jetstream/$G/streams/JOURNAL/msgs")
	err = errors.Join(filepath.WalkDir(blocks, add), filepath.WalkDir(project.BackupDir(), add))
	return total, err
}
