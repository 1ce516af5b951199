package transcripts

import (
	"bytes"
	"iter"
	"regexp"
	"strings"

	"daybook/internal/host/claude"
	"daybook/internal/transcript"
)

// notTyped opens what else passes through the queue: a task's report, in tags or JSON, and a command, which
// gets a line of its own when it runs.
var notTyped = regexp.MustCompile(`^\s*(<[a-z]+[-_][\w-]+[\s>]|\{\s*"|/[\w:-]+(\s|$)|!|$)`)

// onlyQueued reports whether a text in the queue is a message of the person that no other line records.
//
// A supported client records each message again when the model gets it, and says there who sent it. An older
// one does so only if the message waits until the turn ends.
func onlyQueued(text string, around transcript.Surroundings) bool {
	return !notTyped.MatchString(text) && byOldClient(around) && !recordedLater(strings.TrimSpace(text), around)
}

// byOldClient reports whether a line follows conversation, and its client is not known to be a supported one.
// The queue's lines name no version. A resumed session may have changed clients, so both neighbours are asked.
func byOldClient(around transcript.Surroundings) bool {
	supported := func(l *line) bool { return l != nil && l.Version != "" && !claude.TooOld(l.Version) }
	before := nearestMessage(around.Before)
	return before != nil && !supported(before) && !supported(nearestMessage(around.After))
}

func nearestMessage(lines iter.Seq[[]byte]) *line {
	for data := range lines {
		if l, _ := decode(data); l.Type == "user" || l.Type == "assistant" {
			return l
		}
	}
	return nil
}

// recordedLater reports whether a later line delivers a queued text, or takes it back for editing. A prompt
// that did not come from the queue shows that the queue is empty, and ends the search.
func recordedLater(text string, around transcript.Surroundings) bool {
	holds := func(c content) bool { return strings.Contains("\n"+strings.TrimSpace(c.text())+"\n", "\n"+text+"\n") }
	dequeued := false
	for data := range around.After {
		if bytes.Contains(data, []byte(`"tool_use_id"`)) {
			continue // a result, which is costly to decode
		}
		switch l, _ := decode(data); {
		case l.Sidechain:
		case l.Operation == "popAll" && (len(l.Content) == 0 || holds(l.Content)), holds(l.Attachment.Prompt):
			return true
		case l.Operation == "dequeue":
			dequeued = true
		case l.Type == "assistant":
			dequeued = false
		case l.Type == "user" && holds(l.blocks()):
			return true
		case l.Type == "user" && !dequeued && l.message(l.blocks().text(), true).Kind == transcript.Human:
			return false
		}
	}
	return false
}
