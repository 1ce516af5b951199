package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pkg/browser"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/cli/terminal"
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
	ticket := filepath.Join(p.JournalDir, fmt.Sprintf("viewer-%d.html", os.Getpid()))
	defer func() { _ = os.Remove(ticket) }()

	return ui.Serve(a.ctx, p, func(address string) error {
		result := struct {
			URL string `json:"url"`
		}{address}
		if err := emit(a, result, func() { say(address) }); err != nil {
			return err
		}
		if a.caller("").Actor.Kind == events.ActorAgent {
			hint("An agent started this viewer, so it only reads.")
		}
		hint("Press Ctrl-C to stop the viewer.")
		if !c.NoOpen && terminal.IsTerminal(os.Stdout) {
			go openBrowser(ticket, address)
		}
		return nil
	})
}

// openBrowser goes by way of a file that only its owner can read, because every user of a machine
// can read a program's arguments.
func openBrowser(ticket, address string) {
	browser.Stdout, browser.Stderr = nil, nil
	page := fmt.Appendf(nil, `<!doctype html><meta http-equiv="refresh" content="0; url=%s"><title>Daybook</title>`, address)
	link := url.URL{Scheme: "file", Path: filepath.ToSlash(ticket)}
	if os.WriteFile(ticket, page, 0o600) != nil || browser.OpenURL(link.String()) != nil {
		hint("No browser could be started. Open the address above in one.")
	}
}
