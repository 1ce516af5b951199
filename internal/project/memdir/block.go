package memdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/lib/durable"
)

// A block is daybook's part of one of git's files of rules. The lines around it are a person's.
const (
	blockStart = `# BEGIN daybook. "daybook share" rewrites these lines.`
	blockEnd   = "# END daybook"
)

// cutBlock returns the lines of a file around its block, with their line ends, and the rules within it.
// A block that has lost its last line counts as the person's text.
func cutBlock(text string) (before, rules, after []string) {
	lines := slices.Collect(strings.Lines(text))
	start := -1
	for i, line := range lines {
		switch line = strings.TrimSpace(withoutBOM([]byte(line))); {
		case line == blockStart:
			start, rules = i, []string{}
		case start >= 0 && line == blockEnd:
			return lines[:start], rules, lines[i+1:]
		case start >= 0:
			rules = append(rules, line)
		}
	}
	return lines, nil, nil
}

// withBlock returns text with a block of the given rules, or with none if there are no rules.
func withBlock(text string, rules []string) string {
	before, old, after := cutBlock(text)
	if slices.Equal(old, rules) {
		return text
	}
	head, newline := strings.Join(before, ""), "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if len(rules) > 0 {
		if head != "" && !strings.HasSuffix(head, "\n") {
			head += newline
		}
		head += strings.Join(slices.Concat([]string{blockStart}, rules, []string{blockEnd}), newline) + newline
	}
	return head + strings.Join(after, "")
}

// readRules returns a file of rules. A missing one is empty.
func readRules(path string) (string, error) {
	dir, err := os.OpenRoot(filepath.Dir(path))
	var text []byte
	if err == nil {
		defer dir.Close()
		text, err = durable.ReadFile(dir, filepath.Base(path), maxIgnore)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return string(text), nil
}

// readBlock returns the rules in the block of the file at path, if it has one.
func readBlock(path string) []string {
	text, _ := readRules(path) // Git does not follow a symlink here either.
	_, rules, _ := cutBlock(text)
	return rules
}

// writeBlock gives the file at path a block of the given rules, or none. It removes a file that held nothing else.
func writeBlock(path string, rules []string) error {
	old, err := readRules(path)
	text := withBlock(old, rules)
	switch {
	case err != nil || text == old:
		return err
	case text == "":
		return os.Remove(path)
	}
	return durable.WriteFile(path, []byte(text), 0o666)
}
