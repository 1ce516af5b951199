package main

import (
	"context"
	"errors"

	"daybook/internal/embedding/modelcache"
	"daybook/internal/host/claude/plugin"
	"daybook/internal/host/setup"
)

type installCmd struct {
	Folder  string `name:"dir" placeholder:"DIR" type:"path" help:"Only write the plugin into DIR, for claude --plugin-dir."`
	NoModel bool   `help:"Do not download the model (91 MB) that lets recall match by meaning."`
}

func (installCmd) Help() string {
	return "Safe to repeat. After an upgrade the plugin's files refresh themselves.\n\n" + examples(`install`, `install --no-model`, `install --dir ./plugin`)
}

func (c *installCmd) Run(a *app) error {
	build, err := setup.Current()
	if err != nil {
		return err
	}
	var report setup.Report
	if c.Folder == "" {
		report, err = plugin.Install(a.ctx, plugin.Dir(), build)
	} else {
		report = setup.Report{Dir: c.Folder, Done: []string{"Wrote the plugin to " + c.Folder + ". Load it with claude --plugin-dir."}}
		err = plugin.Write(c.Folder, build)
	}
	if err != nil {
		return err
	}
	if err := c.pullModel(a); err != nil {
		return err
	}
	model := modelcache.User().Status()
	if model.State == modelcache.Ready {
		report.Done = append(report.Done, "The model for recall by meaning is in "+model.Path+".")
	}
	report.Done = append(report.Done, tokenNotice)
	result := struct {
		setup.Report
		Model modelcache.Status `json:"model"`
	}{report, model}
	return emit(a, result, func() { say(report.String()) })
}

// pullModel fails only if it is interrupted, since daybook works without the model.
func (c *installCmd) pullModel(a *app) error {
	if c.NoModel || c.Folder != "" {
		return nil
	}
	_, err := pullModel(a, "")
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		a.warn("recall matches words alone until it has its model: " + err.Error())
	}
	return nil
}
