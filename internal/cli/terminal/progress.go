package terminal

import (
	"fmt"
	"io"
	"strings"

	"daybook/internal/lib/plain"
)

// A Bar shows the progress of long work on one line that it rewrites.
type Bar struct {
	Out   io.Writer // a terminal
	shown bool
}

// Show draws the bar, or clears it if there is no total.
func (b *Bar) Show(task string, done, total int) {
	const width = 24
	if total <= 0 {
		b.Clear()
		return
	}
	filled := width * min(max(done, 0), total) / total
	fmt.Fprintf(b.Out, "\r\x1b[K%s %s%s %d/%d", plain.Line(task), strings.Repeat("█", filled), strings.Repeat("░", width-filled), done, total)
	b.shown = true
}

// Clear removes the bar, so that other output can follow.
func (b *Bar) Clear() {
	if b.shown {
		fmt.Fprint(b.Out, "\r\x1b[K")
		b.shown = false
	}
}
