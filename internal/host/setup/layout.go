package setup

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A layout is how a file ends and indents its lines. What is added follows it, and removing that again gives the
// bytes from before.
type layout struct{ newline, indent string }

var indented = regexp.MustCompile(`(?m)^([ \t]+)"`)

func layoutOf(text []byte) layout {
	l := layout{"\n", "  "}
	if bytes.Contains(text, []byte("\r\n")) {
		l.newline = "\r\n"
	}
	if match := indented.FindSubmatch(text); match != nil {
		l.indent = string(match[1])
	}
	return l
}

func (l layout) lineAt(depth int) hujson.Extra {
	return hujson.Extra(l.newline + strings.Repeat(l.indent, depth))
}

// parse lays out a value that stands at a depth.
func (l layout) parse(value json.RawMessage, depth int) (hujson.Value, error) {
	var text bytes.Buffer
	if err := json.Indent(&text, bytes.TrimSpace(value), strings.Repeat(l.indent, depth), l.indent); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte(l.newline)))
}

// makeRoom returns what stands before a new last entry of an object or array, and changes what stands before its
// closing bracket. A comment there stays after the entry that it is about.
func (l layout) makeRoom(closing *hujson.Extra, empty bool, depth int) hujson.Extra {
	comments := comments(*closing)
	*closing = (*closing)[len(comments):]
	if empty {
		*closing = l.lineAt(depth)
	}
	return slices.Concat(comments, l.lineAt(depth+1))
}

func (l layout) addMember(object *hujson.Object, key string, value json.RawMessage, depth int) error {
	v, err := l.parse(value, depth+1)
	if err != nil {
		return err
	}
	n := len(object.Members)
	name := hujson.Value{BeforeExtra: l.makeRoom(&object.AfterExtra, n == 0, depth), Value: hujson.String(key)}
	v.BeforeExtra = hujson.Extra(" ")
	if n > 0 {
		v.AfterExtra = trailingComma(object.Members[n-1].Value)
	}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: v})
	return nil
}

func (l layout) addElement(array *hujson.Array, value json.RawMessage, depth int) error {
	v, err := l.parse(value, depth+1)
	if err != nil {
		return err
	}
	n := len(array.Elements)
	v.BeforeExtra = l.makeRoom(&array.AfterExtra, n == 0, depth)
	if n > 0 {
		v.AfterExtra = trailingComma(array.Elements[n-1])
	}
	array.Elements = append(array.Elements, v)
	return nil
}

// trailingComma returns what makes hujson write a comma after a last value, if it does after this one.
func trailingComma(last hujson.Value) hujson.Extra {
	if last.AfterExtra == nil {
		return nil
	}
	return hujson.Extra{}
}

func removeMember(object *hujson.Object, i int) {
	gone := object.Members[i]
	object.Members = slices.Delete(object.Members, i, i+1)
	switch {
	case i < len(object.Members):
		keepComments(gone.Name.BeforeExtra, &object.Members[i].Name.BeforeExtra)
	case i > 0:
		endWith(&object.Members[i-1].Value, gone.Value, &object.AfterExtra)
		keepComments(gone.Name.BeforeExtra, &object.AfterExtra)
	default:
		closeEmpty(gone.Name.BeforeExtra, &object.AfterExtra)
	}
}

func removeElement(array *hujson.Array, i int) {
	gone := array.Elements[i]
	array.Elements = slices.Delete(array.Elements, i, i+1)
	switch {
	case i < len(array.Elements):
		keepComments(gone.BeforeExtra, &array.Elements[i].BeforeExtra)
	case i > 0:
		endWith(&array.Elements[i-1], gone, &array.AfterExtra)
		keepComments(gone.BeforeExtra, &array.AfterExtra)
	default:
		closeEmpty(gone.BeforeExtra, &array.AfterExtra)
	}
}

// endWith makes a value the last in place of one that is gone, with a comma only if that had one.
func endWith(last *hujson.Value, gone hujson.Value, closing *hujson.Extra) {
	if gone.AfterExtra == nil {
		keepComments(last.AfterExtra, closing)
		last.AfterExtra = nil
	} else if last.AfterExtra == nil {
		last.AfterExtra = hujson.Extra{}
	}
}

func closeEmpty(gone hujson.Extra, closing *hujson.Extra) {
	keepComments(gone, closing)
	if !hasComment(*closing) {
		*closing = nil
	}
}

// keepComments moves the comments from before an entry that is removed to what follows it.
func keepComments(gone hujson.Extra, next *hujson.Extra) {
	if !hasComment(gone) {
		return
	}
	if bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) { // otherwise a line's comment needs its own line break
		gone = comments(gone)
	}
	*next = slices.Concat(gone, *next)
}

// comments returns the start of the space between two tokens, up to the end of its last comment.
func comments(space hujson.Extra) hujson.Extra { return bytes.TrimRight(space, " \t\r\n") }

func hasComment(space hujson.Extra) bool { return len(comments(space)) > 0 }
