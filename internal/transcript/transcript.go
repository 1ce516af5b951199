// Package transcript reads a session's transcript as a stream, from any line's offset. The host's Format
// tells who said each thing.
//
// Only whole lines are read, so a line that is still being written is read next time. No text that it
// returns holds anything from inside <private> tags. It does not redact secrets.
package transcript

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"time"
)

// MaxLine is the length in bytes past which a line is skipped.
const MaxLine = 64 << 20

// End stands for the end of a transcript, wherever that is.
const End = math.MaxInt64

var byteOrderMark = []byte("\uFEFF")

// A Kind says where an entry's text comes from.
type Kind int

// Only Human and Assistant are the conversation. The rest may have been written by anyone.
const (
	Human      Kind = iota // whatever a person typed or answered, or gave to a headless run
	Assistant              // the model's prose, and the questions that the person answered
	ToolUse                // the model's call of a tool; it has no text
	ToolResult             // from a tool, a subagent or a shell escape
	Summary                // of a compaction
	Hook                   // a hook's output, which includes recalled memories
)

// An Entry is one piece of a transcript.
type Entry struct {
	Kind Kind
	Text string
	Time time.Time // zero if the line has none
	Cwd  string
	// Offset is where its line starts.
	Offset int64

	Tool    string // of a ToolUse
	File    string // that a ToolUse writes
	Command string // that a ToolUse gives to a shell
	Input   string // the short arguments of a ToolUse that neither writes a file nor runs a command
	Call    string // joins a ToolResult to its ToolUse

	Failed   bool // of a ToolResult: the call did not succeed
	Rejected bool // of a failed one: the person stopped the call, so the tool is not at fault
	// Error is what the tool of a failed ToolResult reported, in about MaxError bytes. It is cut only at the
	// ends of lines.
	Error string
}

// MaxError bounds an Entry's Error.
const MaxError = 16 << 10

// Spoken reports whether the entry is part of the conversation.
func (e Entry) Spoken() bool { return e.Kind == Human || e.Kind == Assistant }

// A Format is how one host writes its transcripts.
type Format interface {
	// Idle reports whether a whole line surely has no entries, at less cost than Parse.
	Idle(line []byte) bool
	// Parse returns the entries of a line, without their private parts, and false if the line is malformed.
	Parse(line []byte, around Surroundings) (entries []Entry, ok bool)
	// Said returns a message of the person or the assistant as an Entry has it.
	Said(text string) string
}

// Progress is how far a read came.
type Progress struct {
	Offset  int64 // just past the last line read; where the next read starts
	Skipped int   // lines that were too long, or not JSON
}

// Read passes visit the entries of the lines between two offsets, until visit returns false.
func Read(ctx context.Context, format Format, path string, from, to int64, visit func(Entry) bool) (Progress, error) {
	if _, err := Size(path); err != nil {
		return Progress{Offset: from}, err
	}
	f, err := os.Open(path)
	if err != nil {
		return Progress{Offset: from}, fmt.Errorf("read the transcript: %w", err)
	}
	defer f.Close()
	return scan(ctx, format, f, from, to, visit)
}

// Size returns the length of a transcript. It refuses what is not a regular file, which could block.
func Size(path string) (int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, fmt.Errorf("read the transcript: %w", err)
	}
	if !info.Mode().IsRegular() {
		return 0, fmt.Errorf("read the transcript: %s is not a regular file", path)
	}
	return info.Size(), nil
}

func scan(ctx context.Context, format Format, source io.ReaderAt, from, to int64, visit func(Entry) bool) (Progress, error) {
	r := bufio.NewReaderSize(io.NewSectionReader(source, from, to-from), 256<<10)
	p := Progress{Offset: from}
	for ctx.Err() == nil {
		line, err := r.ReadSlice('\n')
		length, long := len(line), errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			line, err = r.ReadSlice('\n')
			length += len(line)
		}
		unended := errors.Is(err, io.EOF)
		if unended {
			err = nil
		}
		// A long line is measured first and then read in one piece, so it costs its own size once.
		if long && length > MaxLine {
			line = nil
		} else if long && err == nil {
			line = make([]byte, length)
			_, err = source.ReadAt(line, p.Offset)
		}
		if err != nil {
			return p, fmt.Errorf("read the transcript: %w", err)
		}
		if !unended && format.Idle(line) {
			p.Offset += int64(length)
			continue
		}
		around := Surroundings{source: source, start: p.Offset, end: p.Offset + int64(length)}
		entries, ok := format.Parse(bytes.TrimPrefix(line, byteOrderMark), around)
		if unended && !ok {
			return p, nil
		}
		p.Offset += int64(length)
		if !ok && (line == nil || len(bytes.TrimSpace(line)) > 0) {
			p.Skipped++
		}
		for _, e := range entries {
			e.Offset = around.start
			if !visit(e) {
				return p, nil
			}
		}
	}
	return p, ctx.Err()
}

// Last returns up to n of the latest things that the person and the assistant said, oldest first.
// It reads only the end of the transcript.
func Last(ctx context.Context, format Format, path string, n int) ([]Entry, error) {
	const tail = 4 << 20
	size, err := Size(path)
	if err != nil {
		return nil, err
	}
	var turns []Entry
	_, err = Read(ctx, format, path, max(0, size-tail), size, func(e Entry) bool {
		if e.Spoken() {
			turns = append(turns, e)
		}
		return true
	})
	return turns[max(0, len(turns)-n):], err
}
