package adr

import (
	"cmp"
	"slices"
	"strings"

	"daybook/events"
	"daybook/tools/importers/internal/markdown"
	"daybook/tools/importers/internal/source"
)

type option struct {
	name, key string // the key is for comparing
	arguments []markdown.Block
	rejected  bool // whichever option was chosen
}

const because = `because(?: of)?|weil|da|denn|car|parce que|porque|pois|ya que`

var (
	chosenOption = pattern(`(?is)^[*_]*(?:(?:chosen|selected) (?:option|alternative|solution)|gewählte option|(?:option|solution) (?:choisie|retenue)|` +
		`opción (?:elegida|escogida|seleccionada)|opção escolhida|選択(?:した|された)(?:選択肢|オプション)|选择的?(?:方案|选项))[*_ ]*[:：][*_]*\s*` +
		`(.+?)(?:(?:,?\s+[*_]*because\b|,\s+(?:` + because + `)\b|，?\s*(?:因为|なぜなら|理由は))[*_]*[:：,、]?\s*(.*))?$`)
	// reasonsFollow ends a paragraph that the reasons are listed under.
	reasonsFollow = pattern(`(?i)(?:\b(?:` + because + `|reasons|Gründen|raisons suivantes|razones|motivos)|因为|理由|(?:原因|理由)如下)[\s*_:：,.…]*$`)
	nestedItem    = pattern(`(?m)^[ \t]*(?:[-+*]|\d+[.)]) `)
)

// choiceIn returns the option that a decision names as chosen, and the reasons that it gives after "because".
func choiceIn(blocks []markdown.Block) (chosen string, reasons []string) {
	for i, b := range blocks {
		var given string
		if m := chosenOption().FindStringSubmatch(b.Text); m != nil && chosen == "" {
			chosen, given = m[1], m[2]
			for _, reason := range nestedItem().Split(given, -1) {
				if hasWords(reason) {
					reasons = append(reasons, strings.TrimSpace(reason))
				}
			}
		}
		if b.Marker == "" && (reasonsFollow().MatchString(b.Text[max(0, len(b.Text)-longestLabel):]) || strings.HasSuffix(given, ":")) {
			list := blocks[i+1:]
			if end := slices.IndexFunc(list, func(b markdown.Block) bool { return b.Marker == "" }); end >= 0 {
				list = list[:end]
			}
			reasons = append(reasons, markdown.Texts(list)...)
		}
	}
	return chosen, reasons
}

// fillArguments fills in what speaks for the decision, what follows from it, and what was turned down.
func (r *record) fillArguments(d *events.Decision) {
	chosen, reasons := choiceIn(r.parts[decision])
	d.Rationale = source.Stated(append(reasons, markdown.Texts(r.parts[rationale])...))
	d.Consequences = markdown.Texts(r.parts[consequences])

	winner := closest(chosen, r.options)
	for i, o := range r.options {
		if i == winner || winner < 0 && !o.rejected { // the chosen option must not be recalled as turned down
			if len(o.arguments) > 0 || !strings.Contains(chosen, o.name) || winner < 0 {
				r.parts[background] = append(append(r.parts[background], markdown.Block{Text: "Option: " + o.name}), o.arguments...)
			}
			continue
		}
		d.Alternatives = append(d.Alternatives, events.Alternative{
			Option: o.name, RejectedReason: cmp.Or(markdown.Join(o.arguments), events.Unstated),
		})
	}
}

// list takes each item of a section's list for an option. Its prose is context.
func (r *record) list(s markdown.Section, rejected bool) {
	prose := markdown.Section{Heading: s.Heading}
	for _, b := range s.Blocks {
		if b.Marker == "" {
			prose.Blocks = append(prose.Blocks, b)
		} else {
			r.options = append(r.options, option{name: b.Text, key: keyOf(b.Text), rejected: rejected})
		}
	}
	if len(prose.Blocks) > 0 {
		r.parts[background] = append(r.parts[background], prose.Titled()...)
	}
}

// option returns the index of the option that a heading is about, which it adds if it was not listed.
func (r *record) option(heading string, rejected bool) int {
	if i := closest(heading, r.options); i >= 0 && len(r.options[i].arguments) == 0 {
		return i
	}
	r.options = append(r.options, option{name: heading, key: keyOf(heading), rejected: rejected})
	return len(r.options) - 1
}

// closest returns the index of the option that a text names, or -1 if that is in doubt. Either may
// go on after the name, as "PostgreSQL" and "PostgreSQL – a relational database" do.
func closest(text string, options []option) int {
	const most = 100 // each heading is compared with each option
	wanted, found, matches := keyOf(text), -1, 0
	for i, o := range options[:min(len(options), most)] {
		switch {
		case wanted == "" || o.key == "":
		case o.key == wanted:
			return i
		case strings.Contains(o.key, wanted), strings.Contains(wanted, o.key):
			found, matches = i, matches+1
		}
	}
	if matches != 1 {
		return -1
	}
	return found
}

// keyOf returns the first words of a text in lower case, each between spaces.
func keyOf(text string) string {
	const longest = 300
	words := strings.FieldsFunc(markdown.Words(text[:min(len(text), longest)]), func(r rune) bool { return !isWordRune(r) })
	if len(words) == 0 {
		return ""
	}
	return " " + strings.ToLower(strings.Join(words, " ")) + " "
}
