package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"daybook/events"
	"daybook/internal/host/claude/hookapi"
)

func (b *bench) warm() error {
	stores, err := b.open(small, large)
	if err != nil {
		return err
	}
	cases := []benchCase{b.empty()}
	for _, s := range stores {
		cases = append(cases, s.prompt(fmt.Sprintf("prompt hook, %d", s.memories)))
	}
	tools, err := stores[0].otherHooks()
	if err != nil {
		return err
	}
	if err := b.compare("Hooks, with the service running", append(append(cases, tools...), b.peerHooks(stores)...)); err != nil {
		return err
	}

	cases = []benchCase{b.empty()}
	for _, s := range stores {
		cases = append(cases, s.save())
		if b.PeerSave != "" {
			cases = append(cases, benchCase{name: fmt.Sprintf("peer's save, %d", s.memories), slow: true, next: func() (*exec.Cmd, error) {
				r := s.newDecision()
				dir, err := s.peerDir()
				cmd := command(dir, r.JSON(), "/bin/sh", "-c", b.PeerSave)
				cmd.Env = append(cmd.Env, "ID="+r.ID)
				return cmd, err
			}})
		}
	}
	return b.compare("Saves, with the service running", cases)
}

func (b *bench) eachHost() error {
	stores, err := b.open(small)
	if err != nil {
		return err
	}
	return b.compare("Each host, with the service running", append([]benchCase{b.empty()}, stores[0].hostPrompts()...))
}

func (b *bench) cold() error {
	stores, err := b.open(small, large)
	if err != nil {
		return err
	}
	cases := []benchCase{b.empty()}
	for _, s := range stores {
		cases = append(cases, s.firstPrompt())
	}
	return b.compare("The first prompt, with no service running", append(cases, b.peerHooks(stores)...))
}

func (b *bench) empty() benchCase {
	return benchCase{name: "empty Go program", next: func() (*exec.Cmd, error) {
		return command(b.dir, nil, b.emptyProgram), nil
	}}
}

// payload is an event of a new session, since a session is given each memory only once.
func payload(dir string, in hookapi.Input) []byte {
	in.Session, in.Cwd = rand.Text(), dir
	return mustJSON(in)
}

// question returns the input for a prompt that one of the memories answers.
func (s *store) question(dir string) []byte {
	return payload(dir, hookapi.Input{Event: hookapi.UserPromptSubmit, Prompt: s.newPrompt()})
}

func (s *store) newPrompt() string {
	return "Before you change the worker, what did we say about " + s.titles[s.IntN(len(s.titles))] + "?"
}

func (s *store) prompt(name string) benchCase {
	return benchCase{name: name, expect: ".json", next: func() (*exec.Cmd, error) { return s.hook(s.question(s.Root)), nil }}
}

func (s *store) firstPrompt() benchCase {
	l := s.prompt("first prompt, " + s.String())
	warm := l.next
	l.slow, l.next = true, func() (*exec.Cmd, error) {
		if err := s.stop(); err != nil {
			return nil, err
		}
		time.Sleep(300 * time.Millisecond) // for the service of the run before to finish starting
		return warm()
	}
	return l
}

func (b *bench) peerHooks(stores []*store) (cases []benchCase) {
	for _, s := range stores {
		if b.PeerHook != "" {
			cases = append(cases, benchCase{name: fmt.Sprintf("peer's prompt hook, %d", s.memories), expect: ".json", slow: true, next: func() (*exec.Cmd, error) {
				dir, err := s.peerDir()
				return command(dir, s.question(dir), "/bin/sh", "-c", b.PeerHook), err
			}})
		}
	}
	return cases
}

// otherHooks returns the hooks of a turn besides the prompt's.
func (s *store) otherHooks() ([]benchCase, error) {
	const line = `{"type":"queue-operation","content":"a line of a long transcript"}` + "\n"
	transcript := filepath.Join(filepath.Dir(s.Root), ".claude", "projects", "bench", "long.jsonl")
	if err := os.MkdirAll(filepath.Dir(transcript), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(transcript, []byte(strings.Repeat(line, 100<<20/len(line))), 0o600); err != nil {
		return nil, err
	}
	event := func(name, expect string, in hookapi.Input) benchCase {
		in.Session, in.Cwd, in.Transcript = "long", s.Root, transcript
		return benchCase{name: name, expect: expect, next: func() (*exec.Cmd, error) { return s.hook(mustJSON(in)), nil }}
	}
	write := func(path string) hookapi.Input {
		return hookapi.Input{Event: hookapi.PreToolUse, Tool: "Write", ToolInput: hookapi.ToolInput{File: filepath.Join(s.Root, path)}}
	}
	return []benchCase{
		event("Stop hook, 100 MB transcript", "", hookapi.Input{Event: hookapi.Stop}),
		event("guard, a Write that passes", "", write("main.go")),
		event("guard, a Write that is denied", "deny", write(".claude/memory/index.md")),
		event("guard, a shell command", "deny", hookapi.Input{
			Event: hookapi.PreToolUse, Tool: "Bash", ToolInput: hookapi.ToolInput{Command: "echo x > .claude/memory/index.md"},
		}),
	}, nil
}

func (s *store) save() benchCase {
	return benchCase{name: fmt.Sprintf("save, %d", s.memories), expect: "created", next: func() (*exec.Cmd, error) {
		return s.daybook(s.newDecision().JSON(), "save", "-"), nil
	}}
}

func (s *store) newDecision() *events.Record {
	r := s.record()
	r.Category, r.Content = events.CategoryDecision, s.decision()
	r.ID = r.Slug(1)
	return r
}
