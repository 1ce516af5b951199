package markdown

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/plain"
)

// ExportTitle heads what Write renders.
const ExportTitle = "Project memory"

// Write renders memories, which are sorted by category, as one document for people.
func Write(w io.Writer, memories []api.Portable) error {
	if _, err := io.WriteString(w, "# "+ExportTitle+"\n"); err != nil {
		return err
	}
	var category events.Category
	for _, m := range memories {
		var page strings.Builder
		if m.Record.Category != category {
			category = m.Record.Category
			fmt.Fprintf(&page, "\n## %s\n", label(category.Folder()))
		}
		writeMemory(&page, m)
		if _, err := io.WriteString(w, page.String()); err != nil {
			return err
		}
	}
	return nil
}

func writeMemory(page *strings.Builder, m api.Portable) {
	r := m.Record
	fact := func(name string, values ...string) {
		if text := escape(plain.Line(strings.Join(values, ", ")), ""); text != "" {
			fmt.Fprintf(page, "- **%s:** %s\n", label(name), text)
		}
	}
	fmt.Fprintf(page, "\n### %s\n\n", escape(cmp.Or(plain.Line(r.Title), r.ID), ""))
	fact("id", r.Name())
	if r.Status != events.StatusActive {
		fact(string(r.Status), cmp.Or(r.RetiredAt, r.ArchivedAt, r.UpdatedAt), cmp.Or(r.RetiredReason, r.ArchivedReason, "no reason given"))
	}
	sections := r.Sections()
	for _, s := range sections {
		if s.Fixed {
			fact(s.Name, s.Lines...)
		}
	}
	fact("tags", r.Topics()...)
	fact("cues", m.Notes.Cues...)
	fact("files", r.RelatedFiles...)
	fact("created", r.CreatedAt)
	fact("updated", r.UpdatedAt)

	for _, s := range sections {
		switch {
		case s.Fixed:
		case len(s.Lines) == 1:
			fmt.Fprintf(page, "\n**%s:** %s\n", label(s.Name), escape(s.Lines[0], ""))
		default:
			fmt.Fprintf(page, "\n**%s:**\n\n", label(s.Name))
			for _, line := range s.Lines {
				fmt.Fprintf(page, "- %s\n", escape(line, "  "))
			}
		}
	}
}

// label spells "next_actions" as "Next actions".
func label(name string) string {
	return strings.ToUpper(name[:1]) + strings.NewReplacer("_", " ", "-", " ").Replace(name[1:])
}

// escape returns text as the inside of one paragraph, whose later lines get the indent.
func escape(text, indent string) string {
	const inline = "\\`*_[]<>#|&~$"
	var lines []string
	for line := range strings.Lines(plain.Text(text)) {
		var out strings.Builder
		leading := "-+=:" // what could begin a list, a rule or a heading's underline here
		for _, r := range strings.TrimSpace(line) {
			if strings.ContainsRune(inline+leading, r) {
				out.WriteByte('\\')
			}
			out.WriteRune(r)
			if leading != "" && '0' <= r && r <= '9' {
				leading = ".)"
			} else {
				leading = ""
			}
		}
		if out.Len() > 0 {
			lines = append(lines, out.String())
		}
	}
	return strings.Join(lines, "\\\n"+indent)
}
