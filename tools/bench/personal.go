package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const personalMemories = 100

// personal times the prompt hook in two equal projects, of which one has personal memories, and a personal save.
func (b *bench) personal() error {
	prompts, err := b.prompts()
	if err != nil {
		return err
	}
	alone, aloneErr := b.inOwnHome("alone")
	with, withErr := b.inOwnHome("with")
	if err := errors.Join(aloneErr, withErr); err != nil {
		return err
	}
	savePersonal := func() *exec.Cmd { return with.daybook(with.newDecision().JSON(), "save", "--user", "-") }
	for range personalMemories {
		if _, _, err := timed(savePersonal()); err != nil {
			return err
		}
	}
	if err := errors.Join(alone.waitUntilIdle(), with.waitUntilIdle()); err != nil {
		return err
	}
	return errors.Join(
		b.compare(fmt.Sprintf("The prompt hook on coding prompts, %d memories", small.memories), []benchCase{
			askInTurn("no personal memory", alone.Root, prompts, alone.hook),
			askInTurn(fmt.Sprint(personalMemories, " personal memories"), with.Root, prompts, with.hook),
		}),
		b.compare("A save", []benchCase{
			alone.save(),
			{name: "save --user", expect: "created", slow: true, next: func() (*exec.Cmd, error) { return savePersonal(), nil }},
		}),
	)
}

// inOwnHome returns a small store whose commands have a data directory, and so a personal store, of their own.
func (b *bench) inOwnHome(name string) (*store, error) {
	data := filepath.Join(b.dir, name+"-data")
	s := &store{size: small, corpus: newCorpus(), bin: b.Bin, env: []string{"XDG_DATA_HOME=" + data}}
	b.stores = append(b.stores, s)
	if err := os.Setenv("XDG_DATA_HOME", data); err != nil { // for build, which works in this process
		return nil, err
	}
	return s, s.build(filepath.Join(b.dir, name))
}
