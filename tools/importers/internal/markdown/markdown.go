// Package markdown cuts a Markdown file into its front matter, sections and blocks, and writes text so
// that no renderer takes it for markup. Blocks keep their own spelling, so links and code stay whole.
package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"daybook/internal/lib/jsondoc"
	"daybook/internal/secrets"
)

// Extensions are those of Markdown files.
var Extensions = []string{".md", ".markdown"}

// A Document is a Markdown file.
type Document struct {
	// Front holds the front matter's values by key, in lower case, such as "metadata.type".
	// The entries of a list are joined by commas.
	Front map[string]string
	// Sections begins with one of level 0, for what stands before the first heading.
	Sections []Section
}

// A Section is a heading and the blocks up to the next heading of any level.
type Section struct {
	Level   int
	Heading string
	Blocks  []Block
}

// A Block is a paragraph, an item of a list, a table or a piece of code, as it is written.
type Block struct {
	Marker string // such as "- " or "2. ", for an item of a list
	Text   string
}

// The patterns are built on first use, since every command pays for what a package does as it loads.
var (
	listMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A\s*(?:[-+*]|\d+[.)])[ \t]*`) })
	link       = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(<?([^()<>]*)>?\)`) })
	commonMark = sync.OnceValue(func() parser.Parser { return parser.New() })
)

// Parse reads a file. Private text is masked first, since its tags may lie in different blocks.
func Parse(file []byte) (*Document, error) {
	text, err := Text(file)
	if err != nil {
		return nil, err
	}
	d := &Document{Front: map[string]string{}, Sections: []Section{{}}}
	d.cut([]byte(secrets.MaskPrivate(d.readFront(text))))
	return d, nil
}

// Text decodes a file, without the differences in spaces that editors and web pages make, and nobody sees.
func Text(file []byte) (string, error) {
	decoded, err := jsondoc.Text(file)
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(decoded)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n"), nil
}

// cut gives each block the lines from its own first to the next block's first.
func (d *Document) cut(text []byte) {
	var nodes []ast.Node
	for n := range commonMark().Parse(text).Children() {
		if n.Kind() != ast.KindList {
			nodes = append(nodes, n)
			continue
		}
		for item := range n.Children() {
			nodes = append(nodes, item)
		}
	}
	starts := make([]int, len(nodes)+1)
	starts[len(nodes)] = len(text)
	for i := len(nodes) - 1; i >= 0; i-- {
		starts[i] = bytes.LastIndexByte(text[:min(max(nodes[i].Pos(), 0), starts[i+1])], '\n') + 1
	}

	for i, n := range nodes {
		b := Block{Text: strings.Trim(string(text[starts[i]:starts[i+1]]), "\n")}
		switch n := n.(type) {
		case *ast.Heading:
			var lines []string
			for _, line := range n.Source() {
				lines = append(lines, strings.TrimSpace(string(text[line.Start:line.Stop])))
			}
			d.Sections = append(d.Sections, Section{Level: n.Level, Heading: strings.Join(lines, " ")})
			continue
		case *ast.ThematicBreak:
			continue
		case *ast.HTMLBlock:
			if comment, rest, _ := strings.Cut(b.Text, "-->"); strings.HasPrefix(strings.TrimSpace(comment), "<!--") {
				b.Text = strings.TrimSpace(rest)
			}
		case *ast.ListItem:
			marker := listMarker().FindString(b.Text)
			b.Marker = strings.TrimSpace(marker) + " "
			b.Text = strings.ReplaceAll(b.Text[len(marker):], "\n"+strings.Repeat(" ", len(marker)), "\n")
		}
		if s := &d.Sections[len(d.Sections)-1]; b.Text != "" {
			s.Blocks = append(s.Blocks, b)
		}
	}
}

// Join returns blocks as one text.
func Join(blocks []Block) string {
	var text strings.Builder
	for i, b := range blocks {
		if i > 0 && b.Marker != "" && blocks[i-1].Marker != "" {
			text.WriteString("\n")
		} else if i > 0 {
			text.WriteString("\n\n")
		}
		text.WriteString(b.Marker + strings.ReplaceAll(b.Text, "\n", "\n"+strings.Repeat(" ", len(b.Marker))))
	}
	return text.String()
}

// Texts returns the text of each block, for a field that is a list.
func Texts(blocks []Block) []string {
	var texts []string
	for _, b := range blocks {
		texts = append(texts, b.Text)
	}
	return texts
}

// Titled returns the section's blocks after its heading, for a field that holds several sections.
func (s Section) Titled() []Block {
	if s.Heading == "" {
		return s.Blocks
	}
	return append([]Block{{Text: strings.TrimSuffix(s.Heading, ":") + ":"}}, s.Blocks...)
}

// Words returns a line without the targets of its links and the marks of strong emphasis.
func Words(line string) string {
	return strings.TrimSpace(strings.ReplaceAll(link().ReplaceAllString(line, "$1"), "**", ""))
}

// Link returns the text and target of the link that a block begins with, and what follows it.
func (b Block) Link() (text, target, rest string, ok bool) {
	line := strings.TrimLeft(b.Text, "*")
	m := link().FindStringSubmatch(line)
	if m == nil || !strings.HasPrefix(line, m[0]) {
		return "", "", "", false
	}
	return m[1], m[2], strings.TrimLeft(strings.TrimPrefix(line[len(m[0]):], "**"), " :-–—\n"), true
}
