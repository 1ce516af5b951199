// Package terminal lays text out for people. Everything that passes through it loses its control
// characters, so stored text can never drive the terminal.
package terminal

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"daybook/internal/lib/plain"
)

// Width returns the number of columns of w, or 0 if it is not a terminal.
func Width(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(f.Fd()))
	return width
}

// IsTerminal reports whether a person is at the other end of f.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// A Table aligns rows by their width on screen, in any script.
type Table struct {
	out    io.Writer
	rows   [][]string
	widths []int
}

// NewTable starts a table, with a header unless none is given.
func NewTable(out io.Writer, header ...string) *Table {
	t := &Table{out: out}
	if len(header) > 0 {
		t.Row(header...)
	}
	return t
}

// Row adds a row.
func (t *Table) Row(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if i == len(t.widths) {
			t.widths = append(t.widths, 0)
		}
		row[i] = plain.Line(cell)
		t.widths[i] = max(t.widths[i], runewidth.StringWidth(row[i]))
	}
	t.rows = append(t.rows, row)
}

// Flush prints the rows so far; later ones keep at least the same widths.
func (t *Table) Flush() error {
	out, screen := bufio.NewWriter(t.out), Width(t.out)
	for _, row := range t.rows {
		_, _ = out.WriteString(t.layOut(row, screen))
	}
	t.rows = nil
	return out.Flush()
}

// FlushClipped is Flush with one line for each row. On a terminal it shortens a cell that is too wide.
func (t *Table) FlushClipped() error {
	t.clip(Width(t.out))
	return t.Flush()
}

func (t *Table) clip(screen int) {
	if screen == 0 {
		return
	}
	room := screen
	for i := range t.widths {
		if i < len(t.widths)-1 {
			t.widths[i] = min(t.widths[i], widestColumn(screen))
		} else {
			t.widths[i] = max(room, narrowest)
		}
		room -= t.widths[i] + len(gap)
	}
	for _, row := range t.rows {
		for i, cell := range row {
			row[i] = runewidth.Truncate(cell, t.widths[i], "…")
		}
	}
}

const gap, narrowest = "  ", 24

func widestColumn(screen int) int { return screen * 2 / 5 }

// layOut fits a row to a screen of the given width, or to none. One long cell does not widen every
// row: it stays whole, and the row goes on below it, in the same columns as the others. The last cell
// wraps within its column or, where that is too narrow, goes below.
func (t *Table) layOut(row []string, screen int) string {
	const below = "    "
	var lines []string
	lead, last := "", row[len(row)-1]
	for i, cell := range row[:len(row)-1] {
		width := t.widths[i]
		if screen > 0 {
			width = min(width, widestColumn(screen))
		}
		if runewidth.StringWidth(cell) > width {
			lines, lead, cell = append(lines, lead+cell), blank(lead), ""
		}
		lead += runewidth.FillRight(cell, width) + gap
	}
	switch room := screen - runewidth.StringWidth(lead); {
	case screen == 0, last == "", runewidth.StringWidth(last) <= room:
		lines = append(lines, lead+last)
	case room >= narrowest:
		lines = append(lines, lead+strings.Join(wrap(last, room), "\n"+blank(lead)))
	default:
		lines = append(lines, lead, below+strings.Join(wrap(last, screen-len(below)), "\n"+below))
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n") + "\n"
}

// blank returns as many spaces as text is wide.
func blank(text string) string { return strings.Repeat(" ", runewidth.StringWidth(text)) }

func wrap(text string, width int) (lines []string) {
	line := ""
	for word := range strings.SplitSeq(text, " ") {
		if line != "" && runewidth.StringWidth(line+" "+word) > width {
			lines, line = append(lines, line), ""
		}
		line = strings.TrimLeft(line+" "+word, " ")
	}
	return append(lines, line)
}
