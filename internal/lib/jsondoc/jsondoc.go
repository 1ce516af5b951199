// Package jsondoc reads JSON that people wrote and writes JSON for people to read. Its errors say
// where the fault is, and it refuses what is ambiguous rather than guess.
package jsondoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxDepth = 32

// ErrNotObject is returned by Members for any other JSON value.
var ErrNotObject = errors.New("should be a JSON object")

// A Member is one key of an object with its undecoded value. Key is in lower case.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Text returns a file's text as UTF-8, without the byte order mark that may name its encoding.
func Text(file []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), file)
	if err != nil {
		return nil, errors.New("the text is not UTF-8; save it as UTF-8")
	}
	return text, nil
}

// Parse returns the members of the object in a file, in order.
func Parse(file []byte) ([]Member, error) {
	text, err := Text(file)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty, and should be a JSON object")
	}
	if depth(text) > maxDepth {
		return nil, fmt.Errorf("JSON is nested deeper than the limit of %d levels", maxDepth)
	}
	var value json.RawMessage
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, syntaxError(text, err)
	}
	return Members(value)
}

// Members splits a valid JSON object. A key that occurs twice is an error.
func Members(object json.RawMessage) ([]Member, error) {
	dec := json.NewDecoder(bytes.NewReader(object))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return nil, ErrNotObject
	}
	var members []Member
	seen := map[string]bool{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		m := Member{Key: strings.ToLower(key)}
		if seen[m.Key] {
			return nil, fmt.Errorf("has the key %q twice; keep one", m.Key)
		}
		seen[m.Key] = true
		if err := dec.Decode(&m.Value); err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	return members, nil
}

// Object is the inverse of Members.
func Object(members []Member) json.RawMessage {
	parts := make([]string, len(members))
	for i, m := range members {
		key, _ := json.Marshal(m.Key) // a string always encodes
		parts[i] = string(key) + ":" + string(m.Value)
	}
	return json.RawMessage("{" + strings.Join(parts, ",") + "}")
}

// IsNull reports whether a value is JSON null.
func IsNull(value json.RawMessage) bool { return string(value) == "null" }

// Format renders v with two-space indentation, unescaped text and a final newline.
func Format[T any](v T) ([]byte, error) { return encode(v, "  ") }

// Line renders v like Format, but on one line.
func Line[T any](v T) ([]byte, error) { return encode(v, "") }

func encode[T any](v T, indent string) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	err := enc.Encode(v)
	return buf.Bytes(), err
}

func syntaxError(text []byte, err error) error {
	if regexp.MustCompile(`(?m)^<{7}( |\r?$)`).Match(text) {
		return errors.New("it holds merge conflict markers; resolve the conflict")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n"))
		return fmt.Errorf("invalid JSON on line %d: %w", line, err)
	}
	return err
}

func depth(text []byte) int {
	var level, deepest int
	inString := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case !inString && (c == '{' || c == '['):
			level++
			deepest = max(deepest, level)
		case !inString && (c == '}' || c == ']'):
			level--
		}
	}
	return deepest
}
