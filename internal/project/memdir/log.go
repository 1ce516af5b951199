package memdir

import (
	"bytes"
	"os"
	"time"
)

const (
	// LogsFolder holds the log files, as <family>/<UTC date>.jsonl.
	LogsFolder = "logs"
	// LogCursor is the file in LogsFolder that says how far daybook has written them.
	LogCursor = ".cursor"
	// LogName is the name of a day's file, as a layout for package time.
	LogName = time.DateOnly + ".jsonl"
)

// IsLog reports whether the file name in dir is one that daybook or claude-memory has logged to. It is empty if the
// first write to it failed.
func IsLog(dir *os.Root, name string) bool {
	if _, err := time.Parse(LogName, name); err != nil {
		return false
	}
	head, ok := Head(dir, name)
	first, _, _ := bytes.Cut(head, []byte("\n"))
	has := func(key string) bool { return bytes.Contains(first, []byte(`"`+key+`":`)) }
	return ok && (len(head) == 0 || has("schema_version") && has("event_type"))
}
