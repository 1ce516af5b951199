package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/embedding/modelcache"
	"daybook/internal/host/claude/hookapi"
	"daybook/internal/project"
)

// codingPrompts stand in where --prompts names no file. They are model-written, with the lengths that people type.
var codingPrompts = []string{
	"commit this",
	"why is the deploy stuck?",
	"add a retry with backoff to the queue client",
	"the cache key test fails on CI but passes here, can you see why",
	"rename the worker's timeout option and update the callers and the docs",
	"we get a 429 from the api after about a hundred requests, so should the client slow down or should we ask for more quota?",
	"I profiled the index build yesterday and most of the time goes to reading the config file again for every request. Have a look, " +
		"cache it if that is safe, and add a test. Keep the public functions as they are, since two other services call them.",
}

// A variant is one way of serving the same memories.
type variant struct {
	name string
	*store
}

// recall times the prompt hook on coding prompts, and a save: with the model, without it, with the baseline's
// binaries and with the peer.
func (b *bench) recall() error {
	prompts, err := b.prompts()
	if err != nil {
		return err
	}
	stores, err := b.open(small, size{large.memories, large.memories})
	if err != nil {
		return err
	}
	for _, s := range stores {
		variants, err := b.variants(s)
		if err != nil {
			return err
		}
		var hooks, saves []benchCase
		for _, v := range variants {
			hooks = append(hooks, askInTurn(v.name, v.Root, prompts, v.hook))
			save := v.save()
			save.name = v.name
			saves = append(saves, save)
		}
		if b.PeerHook != "" {
			dir, err := s.peerDir()
			if err != nil {
				return err
			}
			peer := askInTurn("peer", dir, prompts, func(stdin []byte) *exec.Cmd { return command(dir, stdin, "/bin/sh", "-c", b.PeerHook) })
			peer.slow = true
			hooks = append(hooks, peer)
		}
		if err := errors.Join(
			b.compare(fmt.Sprintf("The prompt hook on coding prompts, %d memories", s.memories), hooks),
			privateMemory(variants),
			b.compare(fmt.Sprintf("A save, %d memories", s.memories), saves),
		); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) prompts() ([]string, error) {
	if b.Prompts == "" {
		return codingPrompts, nil
	}
	f, err := os.Open(b.Prompts)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var prompts []string
	for lines := json.NewDecoder(f); ; {
		var line struct{ Prompt string }
		switch err := lines.Decode(&line); {
		case errors.Is(err, io.EOF) && len(prompts) > 0:
			return prompts, nil
		case err != nil:
			return nil, fmt.Errorf(`%s should have a line {"prompt": "..."} for each prompt: %w`, b.Prompts, err)
		}
		prompts = append(prompts, line.Prompt)
	}
}

func askInTurn(name, dir string, prompts []string, hook func(stdin []byte) *exec.Cmd) benchCase {
	asked := 0
	return benchCase{name: name, next: func() (*exec.Cmd, error) {
		asked++
		return hook(payload(dir, hookapi.Input{Event: hookapi.UserPromptSubmit, Prompt: prompts[asked%len(prompts)]})), nil
	}}
}

// variants returns projects that have adopted the files of s, with their services at rest.
func (b *bench) variants(s *store) ([]variant, error) {
	variants := []variant{{"without the model", &store{bin: b.Bin}}}
	if b.Baseline != "" {
		variants = append(variants, variant{"baseline", &store{bin: b.Baseline}})
	}
	if _, err := os.Stat(b.Model); err != nil {
		fmt.Println("\nRecall with the model is not measured. It needs \"daybook model pull\", or --model.")
	} else {
		home := s.Root + "-cache"
		path := modelcache.Cache{Dir: filepath.Join(home, "daybook", "model")}.Path()
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(b.Model, path)); err != nil {
			return nil, err
		}
		variants = append(variants, variant{"with the model", &store{bin: b.Bin, env: []string{"XDG_CACHE_HOME=" + home}}})
	}
	for i, v := range variants {
		fmt.Fprintln(os.Stderr, "building a store of", s.memories, "memories,", v.name)
		dir := fmt.Sprint(s.Root, "-", i)
		err := os.CopyFS(dir, os.DirFS(s.Root))
		if err != nil {
			return nil, err
		}
		v.size, v.corpus, v.titles = s.size, s.corpus, s.titles
		v.Project, err = project.Find(dir)
		if err != nil {
			return nil, err
		}
		b.stores = append(b.stores, v.store)
		if _, _, err := timed(v.daybook(nil, "wait")); err != nil {
			return nil, err
		}
		v.Project = v.Current() // another build may keep its journal elsewhere
		if err := v.restart(); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

// privateMemory prints what each service shares with no other, and checks that the model was in use throughout.
func privateMemory(variants []variant) error {
	t := terminal.NewTable(os.Stdout, "SERVICE", "PRIVATE MEMORY", "VECTORS")
	for _, v := range variants {
		var status api.Status
		_, out, err := timed(v.daybook(nil, "status", "--json"))
		if err := errors.Join(err, json.Unmarshal(out, &status), v.waitUntilIdle()); err != nil {
			return err
		}
		if status.Meaning.Late > 0 {
			return fmt.Errorf("%s: %d prompts went by words alone, since the machine is too busy", v.name, status.Meaning.Late)
		}
		f, err := v.footprint()
		if err != nil {
			return err
		}
		t.Row(v.name, fmt.Sprint(f.privateMB, " MB"), fmt.Sprint(status.Meaning.Vectors))
	}
	fmt.Println()
	return t.Flush()
}
