package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"daybook/events"
	"daybook/internal/api/client"
	"daybook/internal/project"
	"daybook/journal"
)

type size struct{ memories, events int }

var (
	small = size{1_000, 1_000}
	large = size{10_000, 100_000}
	huge  = size{100_000, 1_000_000}
)

func (s size) String() string { return fmt.Sprintf("%d memories, %d events", s.memories, s.events) }

// A bench is the scratch home of one table. Measuring adds memories, so no two tables share a store.
type bench struct {
	options
	dir          string
	emptyProgram string
	git          string // the program
	stores       []*store
}

// A store is a scratch project with a journal of a certain size.
type store struct {
	size
	*corpus
	project.Project
	bin    string
	env    []string // that its commands get besides the scratch home
	peer   string   // a copy of the views
	titles []string
}

// enter makes the scratch home all that this process and its children see.
func (b *bench) enter() error {
	os.Clearenv()
	return errors.Join(os.Mkdir(b.dir, 0o700), os.Setenv("HOME", b.dir), os.Setenv("XDG_RUNTIME_DIR", b.dir), os.Setenv("PATH", b.Bin))
}

// open builds stores of the given sizes, and returns them with their services running.
func (b *bench) open(sizes ...size) ([]*store, error) {
	stores := make([]*store, len(sizes))
	for i, n := range sizes {
		fmt.Fprintln(os.Stderr, "building a store of", n)
		stores[i] = &store{size: n, corpus: newCorpus(), bin: b.Bin}
		b.stores = append(b.stores, stores[i])
		if err := stores[i].build(filepath.Join(b.dir, fmt.Sprint(n.memories))); err != nil {
			return nil, err
		}
		if err := stores[i].waitUntilIdle(); err != nil {
			return nil, err
		}
	}
	return stores, nil
}

// device returns an empty project.
func (b *bench) device() (*store, error) {
	dir, err := os.MkdirTemp(b.dir, "device")
	if err != nil {
		return nil, err
	}
	s := &store{bin: b.Bin}
	s.Project, err = project.Find(dir)
	return s, err
}

func (b *bench) close() (err error) {
	for _, s := range b.stores {
		err = errors.Join(err, s.stop())
	}
	return errors.Join(err, os.RemoveAll(b.dir))
}

func (s *store) build(dir string) (err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	s.Project, err = project.Find(dir)
	if err != nil {
		return err
	}
	return s.withJournal(s.fill)
}

// withJournal opens the journal in this process. Its service must be stopped.
func (s *store) withJournal(f func(*journal.Journal) error) error {
	j, err := journal.Open(context.Background(), journal.Options{Dir: s.JournalDir, BackupDir: project.BackupDir()})
	if err != nil {
		return err
	}
	defer j.Close()
	return f(j)
}

// fill creates the memories, and then retitles them in turn through the real write rule.
func (s *store) fill(j *journal.Journal) error {
	cmd := events.Command{Actor: events.Actor{Kind: events.ActorUser, Name: "bench"}, Now: events.At(time.Now())}
	memories := make([]*events.Memory, s.memories)
	s.titles = make([]string, s.memories)
	heads := map[events.Key]uint64{}
	j.ShareHistory(func(e *events.Event) uint64 { return heads[e.Key] }) // as the service does
	const batchSize = 1000
	for start := 0; start < s.events; start += batchSize {
		batch := make([]events.Event, batchSize)
		for i := range batch {
			r := s.record()
			m := memories[(start+i)%s.memories]
			if m == nil {
				batch[i] = cmd.Create(r, r.Slug(start+i+1), events.Notes{})
				continue
			}
			wanted := *m.Record
			wanted.Title = r.Title
			var err error
			batch[i], err = cmd.Update(m, &wanted, nil)
			if err != nil {
				return err
			}
		}
		if err := j.Append(context.Background(), batch); err != nil {
			return err
		}
		for i := range batch {
			n := (start + i) % s.memories
			memories[n] = events.Apply(memories[n], &batch[i])
			s.titles[n], heads[batch[i].Key] = memories[n].Record.Title, batch[i].Seq
		}
	}
	return nil
}

// waitUntilIdle waits until the service has done its background work, and also what it keeps for a quiet
// moment: the snapshot and the full check of the journal.
func (s *store) waitUntilIdle() error {
	if _, _, err := timed(s.daybook(nil, "wait")); err != nil {
		return err
	}
	time.Sleep(3 * time.Second)
	for {
		before, _ := s.footprint() // where it cannot be measured, the pause has to do
		time.Sleep(time.Second / 2)
		if after, _ := s.footprint(); after.cpu-before.cpu < 25*time.Millisecond {
			return nil
		}
	}
}

func (s *store) stop() error {
	_, err := client.Stop(s.JournalDir)
	return err
}

func (s *store) daybook(stdin []byte, args ...string) *exec.Cmd {
	return s.command(stdin, "daybook", args...)
}

func (s *store) hook(stdin []byte) *exec.Cmd {
	return s.command(stdin, "daybook-hook")
}

func (s *store) command(stdin []byte, name string, args ...string) *exec.Cmd {
	cmd := command(s.Root, stdin, filepath.Join(s.bin, name), args...)
	cmd.Env = append(append(cmd.Env, "PATH="+s.bin), s.env...)
	return cmd
}

// peerDir returns a project with the same files, for a peer to read and write.
func (s *store) peerDir() (string, error) {
	if s.peer != "" {
		return s.peer, nil
	}
	s.peer = s.Root + "-peer"
	return s.peer, os.CopyFS(s.peer, os.DirFS(s.Root))
}

func command(dir string, stdin []byte, path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, bytes.NewReader(stdin), append(os.Environ(), "CLAUDE_PROJECT_DIR="+dir)
	return cmd
}

func mustJSON[T any](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
