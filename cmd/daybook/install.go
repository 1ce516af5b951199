package main

import (
	"daybook/internal/host/claude/plugin"
)

type installCmd struct {
	Folder string `name:"dir" placeholder:"DIR" type:"path" help:"Only write the plugin into DIR, for claude --plugin-dir."`
}

func (installCmd) Help() string {
	return "Safe to repeat. After an upgrade the plugin's files refresh themselves.\n\n" + examples(`install`, `install --dir ./plugin`)
}

func (c *installCmd) Run(a *app) error {
	build, err := plugin.Current()
	if err != nil {
		return err
	}
	var report plugin.Report
	if c.Folder == "" {
		report, err = plugin.Install(a.ctx, plugin.Dir(), build)
	} else {
		report = plugin.Report{Dir: c.Folder, Done: []string{"Wrote the plugin to " + c.Folder + ". Load it with claude --plugin-dir."}}
		err = plugin.Write(c.Folder, build)
	}
	if err != nil {
		return err
	}
	report.Done = append(report.Done, tokenNotice)
	return emit(a, report, func() { say(report.String()) })
}
