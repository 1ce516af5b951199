// Package configfile reads and changes Codex CLI's config.toml. A change touches only the lines that it is about,
// so the user's order, comments and line ends stay.
package configfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"daybook/internal/host/setup"
)

const byteOrderMark = "\uFEFF"

// A File is a TOML file, with the changes that have not been saved yet.
type File struct {
	path       string
	saved      string
	mark       string // a byte order mark, or ""
	newline    string
	statements []statement
}

// A statement is a table's header, a key with its value, or a comment, and the blank lines after it.
type statement struct {
	key    []string // from the top of the file; nil for a comment
	header bool
	text   string
}

// Open reads a file. One that is missing is empty.
func Open(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &File{path: path, saved: string(data), newline: "\n"}
	if bytes.Contains(data, []byte("\r\n")) {
		f.newline = "\r\n"
	}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		f.mark = byteOrderMark
	}
	if err := toml.Unmarshal(data, &map[string]any{}); err != nil {
		return nil, fmt.Errorf("%s is not valid TOML; mend it first: %w", path, err)
	}
	f.statements = split(data)
	return f, nil
}

// split cuts valid TOML into statements, whose texts add up to the whole.
func split(data []byte) []statement {
	p := unstable.Parser{KeepComments: true}
	p.Reset(data)
	var table []string
	statements, start := []statement{{}}, 0
	for p.NextExpression() {
		var next statement
		node := p.Expression()
		at := node.Raw.Offset
		if node.Kind != unstable.Comment {
			for parts := node.Key(); parts.Next(); {
				next.key, at = append(next.key, string(parts.Node().Data)), parts.Node().Raw.Offset
			}
		}
		switch node.Kind {
		case unstable.Table, unstable.ArrayTable:
			table, next.header = next.key, true
		case unstable.KeyValue:
			next.key = slices.Concat(table, next.key)
		}
		end := bytes.LastIndexByte(data[:at], '\n') + 1
		statements[len(statements)-1].text = string(data[start:end])
		statements, start = append(statements, next), end
	}
	statements[len(statements)-1].text = string(data[start:])
	return statements
}

func (f *File) text() string {
	var text strings.Builder
	for _, s := range f.statements {
		text.WriteString(s.text)
	}
	return text.String()
}

// Decode reads the file's settings into v.
func Decode[T any](f *File, v *T) error {
	if err := toml.Unmarshal([]byte(f.text()), v); err != nil {
		return fmt.Errorf("read %s: %w", f.path, err)
	}
	return nil
}

// Delete removes a key or a table, with all that is below it.
func (f *File) Delete(key ...string) {
	doomed := func(s statement) bool { return len(s.key) >= len(key) && slices.Equal(s.key[:len(key)], key) }
	endsFile := doomed(f.statements[len(f.statements)-1])
	f.statements = slices.DeleteFunc(f.statements, doomed)
	if last := &f.statements[len(f.statements)-1]; endsFile && strings.HasSuffix(last.text, f.newline+f.newline) {
		last.text = strings.TrimSuffix(last.text, f.newline) // the blank line that stood before the table
	}
}

// Set gives a key of a table a value, which is written in TOML. The key may be dotted, and its parts and the
// table's must need no quotes.
func (f *File) Set(table, key, value string) {
	header := f.header(table)
	set := statement{key: strings.Split(table+"."+key, "."), text: key + " = " + value + f.newline}
	if i := slices.IndexFunc(f.statements, func(s statement) bool { return slices.Equal(s.key, set.key) }); i >= 0 {
		f.statements[i] = set
		return
	}
	last := header
	for i := header + 1; i < len(f.statements) && !f.statements[i].header; i++ {
		if f.statements[i].key != nil {
			last = i
		}
	}
	line := strings.TrimRight(f.statements[last].text, "\r\n")
	blank := strings.TrimPrefix(f.statements[last].text[len(line):], f.newline)
	f.statements[last].text, set.text = line+f.newline, set.text+blank
	f.statements = slices.Insert(f.statements, last+1, set)
}

// header returns the index of a table's header, which it adds if there is none.
func (f *File) header(table string) int {
	key := strings.Split(table, ".")
	if i := slices.IndexFunc(f.statements, func(s statement) bool { return s.header && slices.Equal(s.key, key) }); i >= 0 {
		return i
	}
	if last := &f.statements[len(f.statements)-1]; last.text != "" {
		last.text = strings.TrimSuffix(last.text, f.newline) + f.newline + f.newline
	}
	f.statements = append(f.statements, statement{key: key, header: true, text: "[" + table + "]" + f.newline})
	return len(f.statements) - 1
}

// Check says whether the changes fit the file. They do not if it spells one of their tables inline, or by dotted keys.
func (f *File) Check() error { return toml.Unmarshal([]byte(f.text()), &map[string]any{}) }

// Save writes the changes, if there are any. It follows a symlink, and removes a file that is left empty.
func (f *File) Save() (changed bool, err error) {
	text := f.mark + f.text()
	if text == f.saved {
		return false, nil
	}
	if err := f.Check(); err != nil {
		return false, fmt.Errorf("change %s: %w", f.path, err)
	}
	return true, setup.SaveFile(f.path, []byte(text), text == "")
}
