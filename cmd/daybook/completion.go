package main

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"daybook/events"
	"daybook/internal/cli/completion"
	"daybook/internal/config"
	"daybook/internal/host/dialects"
	"daybook/internal/project"
)

type completionCmd struct {
	Shell string  `arg:"" enum:"bash,zsh,fish" help:"One of bash, zsh or fish."`
	Line  *string `hidden:"" help:"Print the completions of this command line instead, as the script asks."`
}

func (completionCmd) Help() string {
	return "Load it from your shell's start-up file.\n\n" + examples(
		`completion bash > ~/.local/share/bash-completion/completions/daybook`,
		`completion fish | source`,
	)
}

func (c *completionCmd) Run(parsed *kong.Context) error {
	if c.Line != nil {
		say(strings.Join(completion.Suggest(parsed.Kong, *c.Line, knownValues), "\n"))
		return nil
	}
	script, err := completion.Script(c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

func knownValues(before *kong.Context, of *kong.Value) (words []string) {
	switch {
	case of.Target.Type() == reflect.TypeFor[categoryFlag]():
		for _, category := range events.Categories() {
			words = append(words, string(category))
		}
	case of.Name == "key":
		for _, setting := range config.Default().Settings() {
			words = append(words, setting.Key)
		}
	case slices.Contains([]string{"id", "old", "new", "other", "supersedes"}, of.Name):
		flags := before.Flags()
		flag := func(name string) *kong.Flag {
			return flags[slices.IndexFunc(flags, func(f *kong.Flag) bool { return f.Name == name })]
		}
		if before.FlagValue(flag("user")).(bool) {
			return memoryIDs(project.PersonalDir())
		}
		return memoryIDs(before.FlagValue(flag("project")).(string))
	}
	return words
}

// memoryIDs reads only the names of the views, so that a key press starts no service and waits for none.
func memoryIDs(dir string) (ids []string) {
	p, err := project.Find(dialects.LaunchDir(dir, dialects.Identity()))
	if err != nil {
		return nil
	}
	for _, category := range events.Categories() {
		files, _ := os.ReadDir(filepath.Join(p.Root, project.MemoryDir, category.Folder()))
		for _, file := range files {
			if id, ok := strings.CutSuffix(file.Name(), ".json"); ok && events.IsSlug(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
