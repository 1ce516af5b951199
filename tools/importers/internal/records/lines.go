package records

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"daybook/events"
	"daybook/internal/api"
	"daybook/internal/lib/jsondoc"
	"daybook/tools/importers/internal/source"
)

// maxLine leaves room for the notes beside the largest record.
const maxLine = 2 * events.MaxRecordBytes

// ErrNotLines is returned by ReadLines for text in which no line is a JSON object.
var ErrNotLines = errors.New("no line of it is a JSON object")

// WriteLines writes each memory as its record on one line, with its notes as further fields.
func WriteLines(w io.Writer, memories []api.Portable) error {
	type line struct {
		*events.Record
		Cues    []string `json:"cues,omitempty"`
		Session string   `json:"session,omitempty"`
	}
	for _, m := range memories {
		data, err := jsondoc.Line(line{m.Record, m.Notes.Cues, m.Notes.Session})
		if err == nil {
			_, err = w.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ReadLines reads what WriteLines wrote. A bad line costs no other.
func ReadLines(ctx context.Context, file []byte) ([]source.Item, error) {
	text, err := jsondoc.Text(file)
	if err != nil {
		return nil, err
	}
	var lines []source.File
	number, objects := 0, false
	for line := range bytes.Lines(text) {
		if number, line = number+1, bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, source.File{Name: fmt.Sprint("line ", number), Data: line})
			objects = objects || line[0] == '{' && line[len(line)-1] == '}'
		}
		if len(lines) > source.MaxItems {
			return nil, source.ErrTooMany
		}
	}
	switch {
	case json.Valid(text) && (len(lines) > 1 || lines[0].Data[0] == '['):
		return nil, errors.New(`it is one JSON value, not a record on each line; "jq -c '.[]'" converts a list, and "daybook save" takes one record`)
	case len(lines) > 0 && !objects:
		return nil, ErrNotLines
	}
	return source.Map(ctx, lines, func(line source.File) source.Item {
		r, notes, err := parseLine(line.Data)
		if err != nil {
			return source.Skip(line.Name, err)
		}
		return item(line.Name, r, notes)
	})
}

func parseLine(line []byte) (r *events.Record, notes events.Notes, err error) {
	if len(line) > maxLine {
		return nil, notes, events.ErrTooLarge
	}
	members, err := jsondoc.Parse(line)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, notes, fmt.Errorf("invalid JSON at byte %d: %w", syntax.Offset, syntax)
	} else if err != nil {
		return nil, notes, err
	}
	var fields []jsondoc.Member
	for _, m := range members {
		switch m.Key {
		case "cues":
			if json.Unmarshal(m.Value, &notes.Cues) != nil {
				return nil, notes, errors.New("cues: should be a list of strings")
			}
		case "session":
			if json.Unmarshal(m.Value, &notes.Session) != nil {
				return nil, notes, errors.New("session: should be a string")
			}
		default:
			fields = append(fields, m)
		}
	}
	r = new(events.Record)
	return r, notes, r.UnmarshalJSON(jsondoc.Object(fields))
}
