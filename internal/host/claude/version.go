package claude

import (
	"slices"
	"strconv"
	"strings"
)

// LowestVersion is the oldest client that daybook supports. It is the first that has --safe-mode, which keeps
// hooks and project files out of a drafter's call.
const LowestVersion = "2.1.169"

// TooOld reports whether a version such as "2.1.63" is below LowestVersion. A text that is no version is not.
func TooOld(version string) bool {
	have := versionNumbers(version)
	return have != nil && slices.Compare(have, versionNumbers(LowestVersion)) < 0
}

func versionNumbers(version string) (numbers []int) {
	release, _, _ := strings.Cut(version, "-")
	for part := range strings.SplitSeq(release, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
