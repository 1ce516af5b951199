package setup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"

	"daybook/internal/lib/jsondoc"
)

var byteOrderMark = []byte("\uFEFF")

// Settings are a user's JSON file, which may have comments. All that a change does not touch stays byte for byte.
type Settings struct {
	path   string
	marked bool   // it starts with a byte order mark
	before []byte // its text as it was read
	root   hujson.Value
	layout layout
}

// OpenSettings reads a file. One that is missing or empty has no settings.
func OpenSettings(path string) (*Settings, error) {
	file, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s := &Settings{path: path, marked: bytes.HasPrefix(file, byteOrderMark)}
	text, err := jsondoc.Text(file)
	if err == nil {
		if len(bytes.TrimSpace(text)) == 0 {
			text = []byte("{}\n")
		}
		s.before, s.layout = slices.Clone(text), layoutOf(text)
		s.root, err = hujson.Parse(text)
	}
	if _, isObject := s.root.Value.(*hujson.Object); err == nil && !isObject {
		err = jsondoc.ErrNotObject
	}
	if err != nil {
		return nil, fmt.Errorf("%s is left as it is, since it cannot be read (%w); mend it and try again", path, err)
	}
	return s, nil
}

// Get returns the value at a path of keys as plain JSON, or nil.
func (s *Settings) Get(path ...string) json.RawMessage {
	v := s.find(path)
	if v == nil {
		return nil
	}
	return plainJSON(*v)
}

// Set puts a value at a path of keys, and makes the objects above it. A value that is equal stays as it is written.
func (s *Settings) Set(value json.RawMessage, path ...string) error {
	v := &s.root
	for depth, key := range path {
		object, isObject := v.Value.(*hujson.Object)
		if !isObject {
			return s.mistyped(path[:depth], "an object")
		}
		if i := indexOf(object, key); i >= 0 {
			v = &object.Members[i].Value
			continue
		}
		for _, inner := range slices.Backward(path[depth+1:]) {
			value = jsondoc.Object([]jsondoc.Member{{Key: inner, Value: value}})
		}
		return s.layout.addMember(object, key, value, depth)
	}
	if equal(plainJSON(*v), value) {
		return nil
	}
	parsed, err := s.layout.parse(value, len(path))
	if err == nil {
		v.Value = parsed.Value
	}
	return err
}

// Delete removes the value at a path of keys, and the objects above it that this leaves empty.
func (s *Settings) Delete(path ...string) {
	for ; len(path) > 0 && s.find(path) != nil; path = path[:len(path)-1] {
		object := s.find(path[:len(path)-1]).Value.(*hujson.Object)
		removeMember(object, indexOf(object, path[len(path)-1]))
		if len(object.Members) > 0 || hasComment(object.AfterExtra) {
			return
		}
	}
}

// Save writes the file if it has changed, through a symlink if it is one. A file that is left with nothing goes.
func (s *Settings) Save() (changed bool, err error) {
	text := s.root.Pack()
	if bytes.Equal(text, s.before) {
		return false, nil
	}
	file := text
	if s.marked {
		file = slices.Concat(byteOrderMark, text)
	}
	if err := SaveFile(s.path, file, string(bytes.TrimSpace(text)) == "{}"); err != nil {
		return false, err
	}
	s.before = text
	return true, nil
}

func (s *Settings) mistyped(path []string, want string) error {
	return fmt.Errorf("%s is left as it is, since %q in it is not %s; mend it and try again", s.path, path[len(path)-1], want)
}

func (s *Settings) find(path []string) *hujson.Value {
	v := &s.root
	for _, key := range path {
		if v = member(v, key); v == nil {
			return nil
		}
	}
	return v
}

// member returns the value of a key, or nil if v is no object that has it.
func member(v *hujson.Value, key string) *hujson.Value {
	if object, isObject := v.Value.(*hujson.Object); isObject {
		if i := indexOf(object, key); i >= 0 {
			return &object.Members[i].Value
		}
	}
	return nil
}

// indexOf returns the position of a key, or -1. Of a key that occurs twice the last counts, as in JavaScript.
func indexOf(object *hujson.Object, key string) int {
	for i, m := range slices.Backward(object.Members) {
		if m.Name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

func plainJSON(v hujson.Value) json.RawMessage {
	v = v.Clone()
	v.Minimize()
	return v.Pack()
}

func equal(a, b json.RawMessage) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
