// Package related reads the entries of a record's related_files, and finds those that cover a file.
//
// An entry is a file, a folder or a glob, from the top of a worktree. A glob without a slash, such
// as "*.sql", applies at any depth.
package related

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxAlternatives bounds the {a,b} groups of a glob, since each multiplies the time to match it.
const maxAlternatives = 4

var lineSuffix = regexp.MustCompile(`(:\d+([:-]\d+)?|#L\d+(-L?\d+)?)$`)

// Clean returns an entry in its standard spelling, or "" if it names no file in particular.
func Clean(entry string) string {
	entry = strings.ReplaceAll(strings.TrimSpace(entry), `\`, "/")
	if strings.ContainsAny(entry, ":#") {
		entry = lineSuffix.ReplaceAllString(entry, "")
	}
	if clean := path.Clean(entry); clean != "." && clean != "/" && !strings.Contains(entry, "://") {
		return clean
	}
	return ""
}

// Base returns the folder under which a clean entry matches, and false if the entry is no glob.
func Base(entry string) (folder string, glob bool) {
	if !strings.ContainsAny(entry, "*?[{") {
		return "", false
	}
	folder, _ = doublestar.SplitPattern(entry)
	return folder, true
}

// An Index maps files to the memories that name them. The zero Index is empty.
type Index[Key comparable] struct {
	keys  map[string][]Key    // by entry
	globs map[string][]string // the entries that are globs, by their base
}

// Put replaces the entries of a memory.
func (x *Index[Key]) Put(key Key, old, entries []string) {
	if slices.Equal(old, entries) {
		return
	}
	if x.keys == nil {
		x.keys, x.globs = map[string][]Key{}, map[string][]string{}
	}
	for _, entry := range old {
		entry = Clean(entry)
		if base, glob := Base(entry); remove(x.keys, entry, key) && glob {
			remove(x.globs, base, entry)
		}
	}
	for _, entry := range entries {
		if entry = Clean(entry); entry == "" {
			continue
		}
		if base, glob := Base(entry); glob && x.keys[entry] == nil && strings.Count(entry, "{") <= maxAlternatives {
			x.globs[base] = append(x.globs[base], entry)
		}
		x.keys[entry] = append(x.keys[entry], key)
	}
}

// remove takes v out of the list under name, and reports whether that list is now gone.
func remove[V comparable](lists map[string][]V, name string, v V) bool {
	lists[name] = slices.DeleteFunc(lists[name], func(other V) bool { return other == v })
	if len(lists[name]) > 0 {
		return false
	}
	delete(lists, name)
	return true
}

// Covering returns the memories with an entry that covers a clean path, each with the number of
// folders between the two: 0 for the file itself. It looks only at entries along that path, and
// returns a memory once for each entry.
func (x *Index[Key]) Covering(file string) iter.Seq2[Key, int] {
	return func(yield func(Key, int) bool) {
		for at, distance := file, 0; ; at, distance = path.Dir(at), distance+1 {
			entries := []string{at} // taken literally, which is how "app/[id]/page.tsx" is meant
			for _, glob := range x.globs[at] {
				if matches(glob, file) {
					entries = append(entries, glob)
				}
			}
			for _, entry := range entries {
				for _, key := range x.keys[entry] {
					if !yield(key, distance) {
						return
					}
				}
			}
			if at == path.Dir(at) {
				return
			}
		}
	}
}

// matches reports whether glob matches the file or a folder that holds it.
func matches(glob, file string) bool {
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	if !strings.HasSuffix(glob, "*") && doublestar.MatchUnvalidated(glob+"/**", file) {
		return true
	}
	return doublestar.MatchUnvalidated(glob, file)
}
