package logs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"strings"
	"syscall"
	"time"

	"daybook/events"
	"daybook/internal/activity"
	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
	"daybook/internal/project"
	"daybook/internal/project/memdir"
)

// Dir holds the files, as <family>/<UTC date>.jsonl.
const Dir = project.MemoryDir + "/" + memdir.LogsFolder

const extension = ".jsonl"

// Files is a project's folder of logs. Every step goes through a handle on a folder that was no
// symlink, so nothing outside it is written or removed, whatever is swapped meanwhile.
type Files struct{ dir *os.Root }

// Open opens the logs of the project at root, and makes their folder if need be.
func Open(root string) (Files, error) {
	dir, err := durable.OpenDir(root, true, strings.Split(Dir, "/")...)
	return Files{dir}, err
}

// Close releases the folder.
func (f Files) Close() { f.dir.Close() }

// A cursor names the last entry that the files have. Its time tells it from the entry that has the
// same position after a repair has started the stream afresh.
type cursor struct {
	Position uint64         `json:"position"`
	Time     events.Instant `json:"time"`
}

// A Source returns the entries after a position, each with its own.
type Source func(after uint64) iter.Seq2[uint64, activity.Entry]

// CatchUp appends the entries of at least the given level that the files do not have yet. If it is
// cut short, the next call may repeat lines, but loses none.
func (f Files) CatchUp(source Source, least Level) error {
	var at cursor
	if data, err := durable.ReadFile(f.dir, memdir.LogCursor, 1<<10); err == nil {
		_ = json.Unmarshal(data, &at) // a damaged cursor starts over
	}
	type place struct{ family, date string }
	start, pending := at, map[place][]byte{}
	for position, e := range start.following(source) {
		at = cursor{position, e.Time}
		if line := Describe(&e); line.Level.AtLeast(least) {
			data, _ := jsondoc.Line(line) // a score that is no number costs its own line only
			p := place{Family(e.Type), e.Time.Time().Format(time.DateOnly)}
			pending[p] = append(pending[p], data...)
		}
	}
	if at == start {
		return nil
	}
	var errs []error
	// The cursor passes a file that cannot be written, which would otherwise repeat the others for ever.
	for p, data := range pending {
		if err := f.append(p.family, p.date+extension, data); err != nil {
			errs = append(errs, fmt.Errorf("%s/%s%s: %w", p.family, p.date, extension, err))
		}
	}
	data, _ := json.Marshal(at) // two numbers always encode
	return errors.Join(append(errs, f.keepOutOfGit(), durable.Replace(f.dir, memdir.LogCursor, data))...)
}

// following returns the entries after the cursor: by position if the stream still has its entry, else by time.
func (c cursor) following(source Source) iter.Seq2[uint64, activity.Entry] {
	return func(yield func(uint64, activity.Entry) bool) {
		found := false
		for position, e := range source(max(c.Position, 1) - 1) {
			if !found {
				if found = c == (cursor{position, e.Time}); !found {
					break
				}
			} else if !yield(position, e) {
				return
			}
		}
		if found {
			return
		}
		for position, e := range source(0) {
			if e.Time > c.Time && !yield(position, e) {
				return
			}
		}
	}
}

func (f Files) append(family, name string, data []byte) error {
	dir, err := durable.Descend(f.dir, family, true)
	if err != nil {
		return err
	}
	defer dir.Close()
	if info, err := dir.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	} else if err == nil && !memdir.IsLog(dir, name) {
		return errors.New("it is not a log of daybook's")
	}
	file, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Prune removes the files of the days that ended before cutoff, and returns how many those were.
// Whatever daybook or claude-memory did not log to stays.
func (f Files) Prune(cutoff time.Time) (removed int, err error) {
	families, err := fs.ReadDir(f.dir.FS(), ".")
	for _, family := range families {
		if family.IsDir() {
			n, pruneErr := f.prune(family.Name(), cutoff)
			removed, err = removed+n, errors.Join(err, pruneErr)
		}
	}
	return removed, err
}

func (f Files) prune(family string, cutoff time.Time) (removed int, err error) {
	dir, err := durable.Descend(f.dir, family, false)
	if err != nil {
		return 0, err
	}
	defer dir.Close()
	files, err := fs.ReadDir(dir.FS(), ".")
	for _, file := range files {
		day, nameErr := time.Parse(memdir.LogName, file.Name())
		if nameErr != nil || day.AddDate(0, 0, 1).After(cutoff) || !memdir.IsLog(dir, file.Name()) {
			continue
		}
		if err := dir.Remove(file.Name()); err != nil {
			return removed, err
		}
		removed++
	}
	return removed, err
}
