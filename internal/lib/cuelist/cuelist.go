// Package cuelist says what a memory's list of cues may hold, and how a model is asked for one. A cue is a
// request, as a developer would type it, during which the memory should be recalled.
package cuelist

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/internal/lib/plain"
)

// The limits of a list. The length of a cue counts code points.
const (
	MaxCount  = 12
	MaxLength = 200
)

// Guidance describes good cues. Every model that writes cues is given these words.
const Guidance = "Five requests of 4 to 14 words, as a developer would type them to a coding agent, during which the agent " +
	"should be reminded of this memory: the work that would run into it, or break it unknowingly. " +
	"Use other words than the memory does, in its language, and make each one different."

// Check returns an error that names the limit, if cues pass one. The error quotes none of them.
func Check(cues []string) error {
	if len(cues) > MaxCount {
		return fmt.Errorf("cues: there are %d, and the limit is %d", len(cues), MaxCount)
	}
	if i := slices.IndexFunc(cues, tooLong); i >= 0 {
		return fmt.Errorf("cues: number %d is longer than the limit of %d characters", i+1, MaxLength)
	}
	return nil
}

// Tidy returns the cues on one line each, without those that are empty, repeated or past a limit. It never
// cuts a cue short, since half a secret would no longer be recognised.
func Tidy(cues []string) []string {
	var kept []string
	for _, cue := range cues {
		cue = plain.Line(strings.ToValidUTF8(cue, "\uFFFD"))
		repeated := slices.ContainsFunc(kept, func(other string) bool { return strings.EqualFold(cue, other) })
		if cue != "" && !repeated && !tooLong(cue) && len(kept) < MaxCount {
			kept = append(kept, cue)
		}
	}
	return kept
}

func tooLong(cue string) bool { return utf8.RuneCountInString(cue) > MaxLength }
