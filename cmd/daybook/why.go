package main

import (
	"fmt"
	"os"
	"strings"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
)

type whyCmd struct {
	ID string `arg:"" help:"The memory's id."`
}

func (whyCmd) Help() string { return examples(`why use-postgres`) }

func (c *whyCmd) Run(a *app) error {
	story, err := call(a, api.Why, api.WhyRequest{ID: c.ID})
	if err != nil {
		return err
	}
	return emit(a, story, func() {
		say(story.ID + ": " + story.Title)
		for _, s := range story.Revisions {
			say(fmt.Sprintf("\nrevision %d, %s by %s at %s", s.Revision, s.Type, s.Author, s.Time))
			t := terminal.NewTable(os.Stdout)
			row := func(name string, values ...string) {
				if value := strings.TrimSpace(strings.Join(values, " ")); value != "" {
					t.Row("", name, value)
				}
			}
			row("agent", hostBehind(s.Author, s.Type))
			row("session", s.Session)
			row("transcript", s.Transcript)
			row("drafter", s.Drafter, s.Model)
			row("branch", s.Branch)
			row("commit", s.Commit)
			row("author", s.CommitAuthor)
			row("subject", s.Subject)
			for _, quote := range s.Evidence {
				row("quote", quote)
			}
			_ = t.Flush()
		}
	})
}
