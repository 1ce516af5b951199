package host

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
)

const (
	maxInput = 16 << 20
	// longBody is the size from which the text of a file is dropped unread.
	longBody = 32 << 10
)

var errTooLarge = errors.New("it is larger than that")

// ReadPayload reads one JSON object into v, and returns its text. It stops at the end of the object, so r may
// stay open. bodyKeys name the members that hold the text of files.
//
// Any tool may have an argument that is named like one of v's fields and is of another type. That
// field stays empty.
func ReadPayload[T any](r io.Reader, v *T, bodyKeys []string) (payload []byte, err error) {
	if payload, err = skim(bufio.NewReaderSize(r, longBody), bodyKeys); err != nil {
		return nil, err
	}
	err = json.Unmarshal(payload, v)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mistyped.Field != "" {
		err = nil
	}
	return payload, err
}

// skim copies a JSON object, with each long file body as "". Decoding one would take so long, or be so
// far past the limit, that size alone would get a write past the guard.
func skim(r *bufio.Reader, bodyKeys []string) (doc []byte, err error) {
	var previous []byte // the last string, which before a value is its key
	for depth := 0; len(doc) <= maxInput; {
		c, err := r.ReadByte()
		if err != nil {
			return nil, err
		}
		switch doc = append(doc, c); c {
		case '{':
			depth++
		case '}':
			depth--
			if depth <= 0 {
				return doc, nil
			}
		case '"':
			start := len(doc)
			isValue := bytes.HasSuffix(bytes.TrimSpace(doc[:start-1]), []byte(":"))
			if doc, err = appendString(doc, r, isValue && slices.Contains(bodyKeys, string(previous))); err != nil {
				return nil, err
			}
			previous = doc[start : len(doc)-1]
		}
	}
	return nil, errTooLarge
}

// appendString copies the rest of a string, up to and including its closing quote.
func appendString(doc []byte, r *bufio.Reader, isBody bool) ([]byte, error) {
	start, size, escaped := len(doc), 0, false
	for len(doc) <= maxInput {
		part, err := r.ReadSlice('"')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		quoted := err == nil
		size += len(part)
		dropped := isBody && size > longBody
		if !dropped {
			doc = append(doc, part...)
		}
		if quoted {
			part = part[:len(part)-1]
		}
		// An odd run of backslashes escapes what follows, and may have begun in the part before.
		run := len(part) - len(bytes.TrimRight(part, `\`))
		escaped = (run%2 == 1) != (escaped && run == len(part))
		switch {
		case quoted && escaped:
			escaped = false
		case quoted && dropped:
			return append(doc[:start], '"'), nil
		case quoted:
			return doc, nil
		}
	}
	return nil, errTooLarge
}
