package main

import (
	"os"
	"path/filepath"
	"slices"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/config"
	"daybook/internal/lib/owner"
)

type configCmd struct {
	List configListCmd `cmd:"" default:"1" help:"List every key with its value and where that comes from."`
	Get  configGetCmd  `cmd:"" help:"Print one value."`
	Set  configSetCmd  `cmd:"" help:"Set one value, or remove it with null."`
}

func (configCmd) Help() string {
	return examples(`config list`, `config set categories.session_summary.max_retained 10`, `config set --user retrieval.max_inject 2`)
}

// loadSettings returns the user's or the project's settings, after saying what is wrong with them.
func loadSettings(a *app, user bool) (*config.Config, error) {
	p, err := a.project()
	if err != nil {
		return nil, err
	}
	cfg := config.For(p.Root).Load()
	if user {
		cfg = config.For(p.Root).LoadUser()
	}
	for _, warning := range slices.Concat(cfg.Warnings, cfg.Remarks) {
		a.warn(warning)
	}
	return cfg, nil
}

type configListCmd struct{}

func (configListCmd) Run(a *app, root *cli) error {
	cfg, err := loadSettings(a, root.User)
	if err != nil {
		return err
	}
	settings := cfg.Settings()
	return emit(a, settings, func() {
		t := terminal.NewTable(os.Stdout, "KEY", "FROM", "VALUE")
		for _, s := range settings {
			value := string(s.Value)
			if s.Ignored != "" {
				value += " (ignored: " + s.Ignored + ")"
			}
			t.Row(s.Key, string(s.Source), value)
		}
		_ = t.Flush()
	})
}

type configGetCmd struct {
	Key string `arg:"" help:"A dotted name, such as retrieval.max_inject."`
}

func (c *configGetCmd) Run(a *app, root *cli) error {
	cfg, err := loadSettings(a, root.User)
	if err != nil {
		return err
	}
	setting, err := cfg.Get(c.Key)
	if err != nil {
		return err
	}
	return printSetting(a, setting, string(setting.Value))
}

type configSetCmd struct {
	Key   string `arg:"" help:"A dotted name, such as retrieval.max_inject."`
	Value string `arg:"" help:"A number, true, false or text. null removes the key."`
}

func (c *configSetCmd) Run(a *app, root *cli) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	scope := config.ScopeProject
	if root.User {
		scope = config.ScopeUser
		if err := a.onlyPerson("change the user's settings"); err != nil {
			return err
		}
	}
	files := config.For(p.Root)
	if err := owner.CheckRoot(filepath.Dir(files.Path(scope))); err != nil {
		return err
	}
	setting, err := files.Set(scope, c.Key, c.Value)
	if err != nil {
		return err
	}
	if scope == config.ScopeProject {
		recordSetting(a, events.Setting{Key: setting.Key, Value: string(setting.Value)})
	}
	return printSetting(a, setting, setting.Key+" = "+string(setting.Value))
}

// recordSetting puts a change of the project's settings into the journal.
func recordSetting(a *app, change events.Setting) {
	if _, err := call(a, api.Configure, api.ConfigureRequest{Caller: a.caller(""), Setting: change}); err != nil {
		a.warn("the change was made, but not recorded in the journal: " + err.Error())
	}
}

func printSetting(a *app, s config.Setting, line string) error {
	if s.Ignored != "" {
		a.warn(s.Key + " is ignored: " + s.Ignored)
	}
	return emit(a, s, func() { say(line) })
}
