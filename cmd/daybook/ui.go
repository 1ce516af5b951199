package main

import (
	"fmt"
	"os"

	"github.com/pkg/browser"

	"daybook/internal/api"
	"daybook/internal/terminal"
	"daybook/tools/ui"
)

type uiCmd struct {
	NoOpen bool `help:"Only print the address; do not open a browser."`
}

func (uiCmd) Help() string {
	return "It listens on this machine only, until you press Ctrl-C. Its address is its password, and changes with every run.\n\n" +
		examples(`ui`, `ui --no-open`)
}

func (c *uiCmd) Run(a *app) error {
	// A journal that is slow to open, or does not, is better seen here than in a blank page.
	if _, err := call(a, api.Head, api.HeadRequest{}); err != nil {
		return err
	}
	p, _ := a.project() // the call has found it
	ticket, err := os.CreateTemp(p.JournalDir, "viewer-*.html")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(ticket.Name()) }()
	defer ticket.Close()

	return ui.Serve(a.ctx, p, func(url string) error {
		result := struct {
			URL string `json:"url"`
		}{url}
		if err := emit(a, result, func() { say(url) }); err != nil {
			return err
		}
		if a.onlyPerson("") != nil {
			hint("An agent started this viewer, so it only reads.")
		}
		hint("Press Ctrl-C to stop the viewer.")
		if !c.NoOpen && terminal.IsTerminal(os.Stdout) {
			go openBrowser(ticket, url)
		}
		return nil
	})
}

// openBrowser goes by way of a file that only its owner can read, because every user of a machine
// can read a program's arguments.
func openBrowser(ticket *os.File, url string) {
	browser.Stdout, browser.Stderr = nil, nil
	_, err := fmt.Fprintf(ticket, `<!doctype html><meta http-equiv="refresh" content="0; url=%s"><title>daybook</title>`, url)
	if err != nil || browser.OpenFile(ticket.Name()) != nil {
		hint("No browser could be started. Open the address above in one.")
	}
}
