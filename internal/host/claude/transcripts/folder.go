package transcripts

import (
	"strconv"
	"unicode/utf16"
)

// folderName returns Claude Code's name for the folder of a directory. It is computed in JavaScript, where an emoji
// is two characters. A long name is cut, and ends in a hash of the whole path.
func folderName(dir string) string {
	const longest = 200
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = 31*hash + int32(unit)
		if '0' <= unit && unit <= '9' || 'A' <= unit && unit <= 'Z' || 'a' <= unit && unit <= 'z' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= longest {
		return string(name)
	}
	return string(name[:longest]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
