package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"daybook/internal/cli/terminal"
	"daybook/internal/embedding/modelcache"
)

type modelCmd struct {
	Status modelStatusCmd `cmd:"" default:"1" help:"Check the model, and say where it is."`
	Pull   modelPullCmd   `cmd:"" help:"Download the model (91 MB), unless it is ready."`
	Remove modelRemoveCmd `cmd:"" help:"Delete the model. Recall goes on with words alone."`
}

func (modelCmd) Help() string {
	return "The model, all-MiniLM-L6-v2, runs on this machine and serves all your projects.\n\n" +
		examples(`model status`, `model pull`, `model pull --from ./all-MiniLM-L6-v2`)
}

type modelStatusCmd struct{}

func (modelStatusCmd) Run(a *app) error {
	status := modelcache.User().Status()
	return emit(a, status, func() {
		say(fmt.Sprintf("%s: %s", status.State, status.Path))
		if status.State != modelcache.Ready {
			say(status.Reason + " Recall matches words alone.")
			say("fix: " + status.Fix)
		}
	})
}

type modelPullCmd struct {
	From string `placeholder:"DIR" type:"existingdir" help:"Take model.safetensors and vocab.txt from DIR, and use no network."`
}

func (modelPullCmd) Help() string {
	return "It downloads from Hugging Face, or from HF_ENDPOINT, through any HTTPS_PROXY. An interrupted download resumes."
}

func (c *modelPullCmd) Run(a *app) error {
	pulled, err := pullModel(a, c.From)
	if err != nil {
		return err
	}
	result := struct {
		modelcache.Status
		Pulled bool `json:"pulled"`
	}{modelcache.User().Status(), pulled}
	return emit(a, result, func() { say(fmt.Sprintf("%s: %s", result.State, result.Path)) })
}

// pullModel pulls from folder, or from the network if that is empty. Its error names the fix.
func pullModel(a *app, folder string) (pulled bool, err error) {
	source := modelcache.Source{Folder: folder, Endpoint: os.Getenv("HF_ENDPOINT")}
	if terminal.IsTerminal(os.Stderr) {
		const megabyte = 1_000_000
		source.Progress = func(done, total int64) {
			a.bar.Show("Downloading the model (MB)", int(done/megabyte), int(total/megabyte))
		}
		defer a.bar.Clear()
	}
	pulled, err = modelcache.User().Pull(a.ctx, source)
	if err == nil || folder != "" || errors.Is(err, context.Canceled) {
		return pulled, err
	}
	return pulled, fmt.Errorf(`%w; "daybook model pull" tries again, and with --from DIR it needs no network`, err)
}

type modelRemoveCmd struct{}

func (modelRemoveCmd) Run(a *app) error {
	var result struct {
		Removed bool `json:"removed"`
	}
	var err error
	result.Removed, err = modelcache.User().Remove(a.ctx)
	if err != nil {
		return err
	}
	return emit(a, result, func() {
		if result.Removed {
			say("removed")
		} else {
			say("nothing to remove")
		}
	})
}
