package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"daybook/internal/cli/terminal"
	"daybook/internal/lib/durable"
	"daybook/internal/project"
	"daybook/journal"
)

// replay compares a rebuild of deleted views with the least that any rebuild has to do.
func (b *bench) replay() error {
	const runs = 5
	stores, err := b.open(large)
	if err != nil {
		return err
	}
	s := stores[0]
	var reads, writes, replays []time.Duration
	for range runs {
		read, readErr := s.timeRead()
		write, writeErr := s.timeWrite()
		replay, err := s.timeReplay()
		if err := errors.Join(readErr, writeErr, err); err != nil {
			return err
		}
		reads, writes, replays = append(reads, read), append(writes, write), append(replays, replay)
	}
	read, write, replay := percentile(reads, 50), percentile(writes, 50), percentile(replays, 50)
	fmt.Printf("\nReplay of %s (median of %d)\n", s.size, runs)
	t := terminal.NewTable(os.Stdout)
	t.Row("read the stream, decoding nothing", millis(read))
	t.Row("write the files from memory", millis(write))
	t.Row("daybook replay", millis(replay))
	t.Row("times the other two together", fmt.Sprintf("%.1f", float64(replay)/float64(read+write)))
	return t.Flush()
}

func (s *store) views() string { return filepath.Join(s.Root, project.MemoryDir) }

func (s *store) timeReplay() (time.Duration, error) {
	if err := errors.Join(s.waitUntilIdle(), os.RemoveAll(s.views())); err != nil {
		return 0, err
	}
	took, _, err := timed(s.daybook(nil, "replay"))
	return took, err
}

func (s *store) timeRead() (took time.Duration, err error) {
	if err := s.stop(); err != nil {
		return 0, err
	}
	err = s.withJournal(func(j *journal.Journal) error {
		start := time.Now()
		defer func() { took = time.Since(start) }()
		js, err := jetstream.New(j.Conn())
		if err != nil {
			return err
		}
		consumer, err := js.OrderedConsumer(context.Background(), "JOURNAL", jetstream.OrderedConsumerConfig{})
		if err != nil {
			return err
		}
		messages, err := consumer.Messages()
		if err != nil {
			return err
		}
		defer messages.Stop()
		for range j.Head().Seq {
			if _, err := messages.Next(); err != nil {
				return err
			}
		}
		return nil
	})
	return took, err
}

// timeWrite copies the views as they are written, each by a temporary file and a rename.
func (s *store) timeWrite() (time.Duration, error) {
	files := map[string][]byte{}
	views := os.DirFS(s.views())
	names, err := fs.Glob(views, "*/*.json")
	for _, name := range names {
		data, readErr := fs.ReadFile(views, name)
		files[filepath.Base(name)], err = data, errors.Join(err, readErr)
	}
	dir, openErr := durable.OpenDir(s.Root, true, "copy")
	if err := errors.Join(err, openErr); err != nil {
		return 0, err
	}
	defer dir.Close()
	start := time.Now()
	for name, data := range files {
		err = errors.Join(err, durable.Replace(dir, name, data))
	}
	return time.Since(start), errors.Join(err, os.RemoveAll(dir.Name()))
}

// scale shows what ten times the data costs.
func (b *bench) scale() error {
	stores, err := b.open(large, huge)
	if err != nil {
		return err
	}
	t := terminal.NewTable(os.Stdout, "STORE", "START", "RESIDENT", "REPLAY")
	cases := []benchCase{b.empty()}
	for _, s := range stores {
		replay, err := s.timeReplay()
		if err := errors.Join(err, s.waitUntilIdle(), s.stop()); err != nil {
			return err
		}
		start, _, err := timed(s.daybook(nil, "search", "worker"))
		if err := errors.Join(err, s.waitUntilIdle()); err != nil {
			return err
		}
		f, err := s.footprint()
		if err != nil {
			return err
		}
		t.Row(s.String(), millis(start), fmt.Sprint(f.residentMB, " MB"), millis(replay))
		cases = append(cases, s.prompt(fmt.Sprintf("prompt hook, %d", s.memories)), s.save())
	}
	fmt.Println("\nScale (one run each)")
	return errors.Join(t.Flush(), b.compare("Scale, with the service running", cases))
}
