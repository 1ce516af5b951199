package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/api/client"
	"daybook/internal/cli/terminal"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/project"
	"daybook/projections/views"
)

// A gitCase is the start of a session in a committed store, after a commit that changes some of its memories.
type gitCase struct {
	*store
	name    string
	changed int
	times   []time.Duration
	cpu     time.Duration
}

// commits measures what it costs to follow the default branch.
func (b *bench) commits() error {
	var cases []*gitCase
	for _, memories := range []int{1_000, 10_000} {
		builds := []struct{ name, bin string }{{"baseline, ", b.Baseline}, {"", b.Bin}}
		for _, build := range builds {
			if build.bin == "" {
				continue
			}
			s, err := b.committedStore(memories, build.bin)
			if err != nil {
				return err
			}
			for _, changed := range []int{0, 10, 100} {
				cases = append(cases, &gitCase{store: s, name: fmt.Sprintf("%s%d of %d", build.name, changed, memories), changed: changed})
			}
		}
	}
	for range max(1, b.Runs/10) {
		for _, c := range cases {
			if err := c.run(b.git); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	fmt.Println("\nThe start of a session, after a commit of the default branch")
	t := terminal.NewTable(os.Stdout, "MEMORIES CHANGED", "RUNS", "MEDIAN", "CPU OF THE SERVICE AND ITS GIT")
	for _, c := range cases {
		t.Row(c.name, fmt.Sprint(len(c.times)), millis(percentile(c.times, 50)), millis(c.cpu/time.Duration(len(c.times))))
	}
	return t.Flush()
}

// committedStore returns a repository whose memories are committed, and which the binaries in bin have adopted.
func (b *bench) committedStore(memories int, bin string) (*store, error) {
	s, err := b.device()
	if err != nil {
		return nil, err
	}
	s.size, s.corpus, s.bin, s.env = size{memories, memories}, newCorpus(), bin, []string{"PATH=" + bin + ":" + filepath.Dir(b.git)}
	tree := views.Open(s.Root)
	defer tree.Close()
	cmd := events.Command{Now: events.At(time.Now())}
	for i := range memories {
		r := s.record()
		if err := tree.Write(&events.Memory{Record: cmd.Create(r, r.Slug(i+1), events.Notes{}).Body.Record}); err != nil {
			return nil, err
		}
	}
	err = errors.Join(s.runGit(b.git, "init", "-q", "-b", "main"), s.runGit(b.git, "add", "."), s.runGit(b.git, "commit", "-qm", "Add"))
	if err != nil {
		return nil, err
	}
	s.Project, err = project.Find(s.Root)
	if err != nil {
		return nil, err
	}
	b.stores = append(b.stores, s)
	return s, s.waitUntilIdle()
}

func (s *store) runGit(git string, args ...string) error {
	options := []string{"-c", "user.name=Teammate", "-c", "user.email=dev@example.com", "-c", "gc.auto=0"}
	_, _, err := timed(command(s.Root, nil, git, append(options, args...)...))
	return err
}

func (c *gitCase) run(git string) error {
	title, err := c.commitChanges(git)
	if err != nil {
		return err
	}
	before, err := c.cpuWithChildren()
	if err != nil {
		return err
	}
	took, _, err := timed(c.hook(payload(c.Root, hookapi.Input{Event: hookapi.SessionStart})))
	after, cpuErr := c.cpuWithChildren()
	c.times, c.cpu = append(c.times, took), c.cpu+after-before
	if err = errors.Join(err, cpuErr); err != nil || c.changed == 0 {
		return err
	}
	_, listed, err := timed(c.daybook(nil, "list"))
	if n := strings.Count(string(listed), title); err == nil && n != c.changed {
		return fmt.Errorf("%d memories were adopted", n)
	}
	return errors.Join(err, c.waitUntilIdle())
}

// commitChanges gives some memories a new title, as a pull would, and returns that.
func (c *gitCase) commitChanges(git string) (title string, _ error) {
	if c.changed == 0 {
		return "", nil
	}
	title = fmt.Sprintf("Change %d of %d.", len(c.times), c.changed)
	tree := views.Open(c.Root)
	defer tree.Close()
	files, _ := tree.List()
	for _, i := range c.Perm(len(files))[:c.changed] {
		data, readErr := tree.Read(files[i].Place)
		r, err := events.ParseView(data, files[i].Category, files[i].Slug)
		if err = errors.Join(readErr, err); err != nil {
			return "", err
		}
		r.Title = title
		if err := tree.Write(&events.Memory{Record: r}); err != nil {
			return "", err
		}
	}
	return title, c.runGit(git, "commit", "-qm", title, "--", project.MemoryDir)
}

// cpuWithChildren returns the CPU time of the service and of the processes that it has waited for.
func (s *store) cpuWithChildren() (time.Duration, error) {
	const tick, childUser, childSystem = 10 * time.Millisecond, 13, 14 // the fields are counted from after the name
	f, err := s.footprint()
	stat, statErr := os.ReadFile(fmt.Sprintf("/proc/%d/stat", client.ReadInfo(s.JournalDir).PID))
	if err = errors.Join(err, statErr); err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(rest)
	user, userErr := strconv.Atoi(fields[childUser])
	system, systemErr := strconv.Atoi(fields[childSystem])
	return f.cpu + time.Duration(user+system)*tick, errors.Join(userErr, systemErr)
}
