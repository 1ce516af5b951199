package memdir

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// wildcards are what makes a name in a shell command stand for others. The last stands for text that is unknown.
const wildcards = "*?[\uFFFD"

// Claims reports whether a write within the memory folder at dir would change one of daybook's files, or make one
// that daybook would take for its own. names is the path within the folder, in any letter case, and may hold a shell's
// wildcards. To be quick, it reads no more than the beginning of a file.
func Claims(dir string, names []string) bool {
	if len(names) == 0 {
		return true
	}
	first := strings.ToLower(names[0])
	means := func(name string) bool {
		matched, _ := path.Match(first, name)
		return matched
	}
	switch {
	case slices.ContainsFunc(Folders, means):
		return claimsViews(path.Join(dir, names[0]), names[1:])
	case means(LogsFolder):
		return claimsLogs(path.Join(dir, names[0]), names[1:])
	case len(names) > 1:
		return false
	case first == IndexFile:
		// The index has a spare name only while this one is a person's, whose lines may be far down in the file.
		return !exists(path.Join(dir, indexName(1))) && absentOr(dir, names[0], beginsAsIndex)
	case isSpareIndex(first):
		return absentOr(dir, names[0], beginsAsIndex)
	}
	return means(IndexFile) || means(indexName(1))
}

func claimsViews(folder string, names []string) bool {
	switch len(names) {
	case 0:
		entries, err := os.ReadDir(folder)
		return err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return claimsViews(folder, []string{e.Name()}) })
	case 1:
		name := strings.ToLower(names[0])
		stem, isJSON := strings.CutSuffix(name, ".json")
		if strings.ContainsAny(name, wildcards) {
			return isJSON || !strings.Contains(strings.TrimSuffix(name, ".*"), ".")
		}
		isID := stem != "" && strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
		return isJSON && isID && absentOr(folder, names[0], beginsAsRecord)
	}
	return false
}

func claimsLogs(logs string, names []string) bool {
	switch len(names) {
	case 0:
		return exists(path.Join(logs, LogCursor))
	case 1:
		return names[0] == LogCursor
	case 2:
		family := path.Join(logs, names[0])
		return exists(path.Join(family, names[1])) && absentOr(family, names[1], IsLog)
	}
	return false
}

func beginsAsIndex(dir *os.Root, name string) bool {
	head, ok := Head(dir, name)
	if end := bytes.LastIndexByte(head, '\n'); len(head) == headSize && end > 0 {
		head = head[:end]
	}
	return ok && IsIndex(head)
}

func beginsAsRecord(dir *os.Root, name string) bool {
	head, ok := Head(dir, name)
	return ok && MeantAsRecord(head)
}

// absentOr reports whether a folder lacks the file name, or else whether that passes the test.
func absentOr(folder, name string, test func(*os.Root, string) bool) bool {
	dir, err := os.OpenRoot(folder)
	if err != nil {
		return true
	}
	defer dir.Close()
	_, err = dir.Lstat(name)
	return errors.Is(err, fs.ErrNotExist) || test(dir, name)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
