package capture

import (
	"path/filepath"

	"daybook/internal/lib/plain"
	"daybook/internal/transcript"
)

const loadedGuidance = "Each <loaded> is a file that the assistant is given in every session. Draft nothing that one already says, " +
	"and take no evidence from it."

// loadedSection shows the files that the host gives the model by itself, as far as there is room.
func (j *job) loadedSection() section {
	const most, fewest = 16_000, 200 // characters
	top := j.Project
	top.Worktree, top.Launch = top.Root, top.Root // wherever the service was started
	s, room := section{guidance: loadedGuidance}, most
	for _, file := range j.Hosts.Instructions(j.stretch.Client, top, j.login) {
		if room < fewest {
			break
		}
		text := plain.Clip(j.redacted(transcript.Public(file.Text)), room)
		s.elements, room = append(s.elements, element("loaded", text, "name", filepath.Base(file.Path))), room-len([]rune(text))
	}
	return s
}
