package search

import (
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/projections/search/internal/terms"
)

// Snippet returns the passage of d's body that matches query best, on one line and in at most
// size runes, with "…" where it was cut. If nothing in the body matches, it returns the start of
// the body, or of the title if there is no body.
func Snippet(d Document, query string, size int) string {
	if size <= 0 {
		return ""
	}
	wanted := map[string]float64{}
	for t := range terms.All(query) {
		if t.Kind != terms.Function {
			wanted[t.Stem] = t.Share * kindWeight(t.Kind)
		}
	}
	best, bestAt, most := oneLine(d.Title), 0, -1.0
	for _, text := range d.Body {
		text = oneLine(text)
		if at, score := densest(text, wanted, size-size/4); text != "" && score > most {
			best, bestAt, most = text, at, score
		}
	}
	return excerpt([]rune(best), bestAt, size)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// densest finds the width runes of text that hold the most of the wanted stems, each counted
// once, and returns the rune at which the first of them starts.
func densest(text string, wanted map[string]float64, width int) (at int, score float64) {
	type match struct {
		stem string
		at   int // in runes
	}
	var window []match
	var offset, runes int
	for t := range terms.All(text) {
		if wanted[t.Stem] == 0 {
			continue
		}
		runes += utf8.RuneCountInString(text[offset:t.At])
		offset = t.At
		window = slices.DeleteFunc(window, func(m match) bool { return m.stem == t.Stem || runes-m.at >= width })
		window = append(window, match{t.Stem, runes})
		var sum float64
		for _, m := range window {
			sum += wanted[m.stem]
		}
		if sum > score {
			at, score = window[0].at, sum
		}
	}
	return at, score
}

// excerpt returns at most size runes of text that begin a little before at. It cuts at a space
// where there is one near.
func excerpt(text []rune, at, size int) string {
	if len(text) <= size {
		return string(text)
	}
	start := max(0, min(at-size/8, len(text)-size+1))
	if i := slices.Index(text[start:at], ' '); start > 0 && i >= 0 {
		start += i + 1
	}
	var out []rune
	if start > 0 {
		out = append(out, '…')
	}
	if out = append(out, text[start:]...); len(out) <= size {
		return string(out)
	}
	end := size - 1
	for i := end; i > size*3/4; i-- {
		if out[i] == ' ' {
			end = i
			break
		}
	}
	return string(out[:end]) + "…"
}
