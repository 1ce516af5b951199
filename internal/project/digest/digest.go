// Package digest keeps a block of standing rules in AGENTS.md, for the agents that read that file and run no hooks.
// The text around the block is a person's, and stays byte for byte.
package digest

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// File is the name of the file, at the top of a worktree.
const File = "AGENTS.md"

const (
	start   = `<!-- BEGIN daybook. "daybook export --format agents" rewrites these lines. -->`
	end     = "<!-- END daybook -->"
	heading = "## Standing rules from the project's memory"
)

// escapes keep a rule's text from opening a comment, or from making a host load the file after an @.
var escapes = strings.NewReplacer("<!--", `<\!--`, " @", ` \@`, "\t@", ` \@`)

// Block returns the block for as many of the rules, in order, as fit in budget bytes, and how many those are.
// Without any it is empty.
func Block(rules []string, budget int) (block string, held int) {
	const opening, closing = start + "\n" + heading + "\n\n", end + "\n"
	var items string
	for _, rule := range rules {
		item := escapes.Replace("- "+strings.ReplaceAll(strings.TrimSpace(rule), "\n", "\n  ")) + "\n"
		if len(opening)+len(items)+len(item)+len(closing) <= budget {
			items += item
			held++
		}
	}
	if held == 0 {
		return "", 0
	}
	return opening + items + closing, held
}

// cut returns the text before and after the block.
func cut(text string) (before, after string, err error) {
	lines := slices.Collect(strings.Lines(text))
	var starts, ends []int
	for i, line := range lines {
		switch strings.TrimRight(line, " \t\r\n") {
		case start:
			starts = append(starts, i)
		case end:
			ends = append(ends, i)
		}
	}
	switch {
	case len(starts)+len(ends) == 0:
		return text, "", nil
	case len(starts) != 1 || len(ends) != 1 || ends[0] < starts[0]:
		return "", "", errors.New(`its "BEGIN daybook" and "END daybook" lines are not one pair; delete them with the rules between them`)
	}
	return strings.Join(lines[:starts[0]], ""), strings.Join(lines[ends[0]+1:], ""), nil
}

const byteOrderMark = "\uFEFF"

// Outside returns a file's text without the block.
func Outside(text string) string {
	before, after, err := cut(strings.TrimPrefix(text, byteOrderMark))
	if err != nil {
		return text
	}
	return before + after
}

// With returns a file's text with block in place of the one that it has, or else at its end.
func With(text, block string) (string, error) {
	if !utf8.ValidString(text) {
		return "", errors.New("the text is not UTF-8; save it as UTF-8")
	}
	body := strings.TrimPrefix(text, byteOrderMark)
	mark := text[:len(text)-len(body)]
	before, after, err := cut(body)
	if err != nil {
		return "", err
	}
	if isNew := before == body; isNew && block != "" && body != "" {
		block = "\n" + block
		if !strings.HasSuffix(body, "\n") {
			block = "\n" + block
		}
	}
	if strings.Contains(body, "\r\n") {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	return mark + before + block + after, nil
}
