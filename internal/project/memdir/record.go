package memdir

import (
	"encoding/json"
	"strings"
	"unicode"
)

// The labels of files that were set aside, as <id>.json.<label>.<epoch>.
const (
	Invalid  = "invalid"  // it was no valid record
	Conflict = "conflict" // it was in the way of a memory's view
)

// MeantAsRecord reports whether a file, valid or not, is an attempt at a memory's record and not some other JSON.
// It goes by the keys that only a record has together. An object that is broken before its first key may be a record
// that was cut short, and counts as one.
func MeantAsRecord(file []byte) bool {
	text := strings.Map(func(r rune) rune {
		if r <= ' ' || r > unicode.MaxASCII { // This also reads past a byte order mark, and through UTF-16.
			return -1
		}
		return unicode.ToLower(r)
	}, string(file))
	has := func(part string) bool { return strings.Contains(text, part) }
	switch {
	case !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "<<<<<<<"):
		return false
	case !has(`":`):
		return !json.Valid([]byte(text))
	}
	return has(`"record_status":`) || has(`"category":`) && (has(`"schema_version":"1.0"`) || has(`"content":{`))
}

// SetAsideFrom returns the name of the view that a file was set aside from, and the label that says why.
// Both are empty for any other name, such as that of a person's own backup.
func SetAsideFrom(name string) (view, label string) {
	stem, rest, _ := strings.Cut(name, ".json.")
	label, epoch, _ := strings.Cut(rest, ".")
	if label != Invalid && label != Conflict || epoch == "" || strings.Trim(epoch, "0123456789") != "" {
		return "", ""
	}
	return stem + ".json", label
}
