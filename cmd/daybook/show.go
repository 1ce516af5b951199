package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"daybook/internal/api"
	"daybook/internal/cli/terminal"
	"daybook/internal/lib/plain"
)

type showCmd struct {
	ID string    `arg:"" help:"The memory: its id, category/id, or title."`
	At pointFlag `placeholder:"POINT" help:"As it was at this sequence number, date, time or age."`
}

func (showCmd) Help() string {
	return examples(`show use-postgres`, `show decision/use-postgres --json`, `show use-postgres --at 2d`)
}

func (c *showCmd) Run(a *app) error {
	shown, err := c.fetch(a)
	if err != nil {
		return err
	}
	return emit(a, shown, func() { printMemory(shown) })
}

func (c *showCmd) fetch(a *app) (api.Shown, error) {
	if c.At.given() {
		return call(a, api.ShowAt, api.ShowAtRequest{ID: c.ID, At: c.At.Point})
	}
	p, err := a.project()
	if err != nil {
		return api.Shown{}, err
	}
	branch, _ := p.Head()
	return call(a, api.Show, api.ShowRequest{ID: c.ID, Branch: &branch})
}

func printMemory(shown api.Shown) {
	r := shown.Record
	say(plain.Line(r.Title))
	say(fmt.Sprintf("%s, %s, revision %d\n", r.Name(), r.Status, shown.Revision))
	t := terminal.NewTable(os.Stdout)
	field := func(name string, values ...string) {
		for _, value := range values {
			if value != "" && len(values) > 1 {
				value = "- " + value
			}
			for line := range strings.Lines(value) {
				t.Row(strings.ReplaceAll(name, "_", " "), line)
				name = ""
			}
		}
	}
	for _, section := range r.Sections() {
		field(section.Name, section.Lines...)
	}
	t.Row("")
	field("tags", strings.Join(r.Topics(), ", "))
	field("cues", shown.Cues...)
	field("files", r.RelatedFiles...)
	if r.Confidence != nil {
		field("confidence", fmt.Sprint(*r.Confidence))
	}
	field("created", localTime(r.CreatedAt))
	field("updated", localTime(r.UpdatedAt))
	if shown.Confirmed != "" {
		field("confirmed", localTime(shown.Confirmed))
	}
	if shown.Unmerged != "" {
		field("branch", shown.Unmerged+", not merged")
	}
	field("replaced", describeLinks(shown.Supersedes...)...)
	if shown.SupersededBy != nil {
		field("superseded by", describeLinks(*shown.SupersededBy)...)
		_, reason, _ := strings.Cut(r.RetiredReason, ": ") // after the link
		field("because", reason)
	} else if since := cmp.Or(r.RetiredAt, r.ArchivedAt); since != "" {
		field(string(r.Status), localTime(since)+": "+cmp.Or(r.RetiredReason, r.ArchivedReason))
	}
	field("view", shown.Path)
	_ = t.Flush()
}
