package secrets

import (
	"regexp"
	"strings"
)

// privateRule is the rule that Redact reports for text inside <private> tags.
const privateRule = "private"

// Private is the tag with which a person keeps text from every model and disk.
var Private = NewTag(privateRule)

// A Tag finds elements such as <name>…</name> in prose, in any letter case.
type Tag struct{ pattern *regexp.Regexp }

// NewTag returns the Tag for the names that a regular expression matches.
func NewTag(names string) Tag {
	return Tag{regexp.MustCompile(`(?i)<(/?)\s*(` + names + `)(?:\s[^<>]*)?>`)}
}

// Replace puts filler in the place of each element, with all that is nested in it. One that is never
// closed takes the rest of the text.
func (t Tag) Replace(text, filler string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	var kept strings.Builder
	depth, resume, open := 0, 0, ""
	for _, at := range t.pattern.FindAllStringSubmatchIndex(text, -1) {
		closes, name := at[3] > at[2], text[at[4]:at[5]]
		switch {
		case depth == 0 && !closes:
			kept.WriteString(text[resume:at[0]] + filler)
			depth, open = 1, name
		case depth == 0, !strings.EqualFold(name, open):
		case closes:
			depth, resume = depth-1, at[1]
		default:
			depth++
		}
	}
	if depth == 0 {
		kept.WriteString(text[resume:])
	}
	return kept.String()
}

// MaskPrivate masks the private parts of a text that is to be stored. A tag that nothing closes stays:
// a memory may well speak of it, and would lose its end for good.
func MaskPrivate(text string) string {
	if !strings.Contains(text, "</") {
		return text
	}
	end := 0
	for _, at := range Private.pattern.FindAllStringSubmatchIndex(text, -1) {
		if at[3] > at[2] {
			end = at[1]
		}
	}
	return Private.Replace(text[:end], Mask) + text[end:]
}
