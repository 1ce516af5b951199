package claude

import (
	"slices"
	"strings"
	"unicode"

	"daybook/internal/host"
)

// notificationTag opens the prompt with which Claude Code reports on a background task.
const notificationTag = "<task-notification>"

// rootFolders are the paths of one word, which would otherwise be taken for commands.
var rootFolders = []string{"/etc", "/home", "/mnt", "/opt", "/proc", "/srv", "/tmp", "/Users", "/usr", "/var"}

func promptKind(prompt string) host.PromptKind {
	prompt = strings.TrimSpace(prompt)
	if strings.HasPrefix(prompt, notificationTag) {
		return host.Notification
	}
	if end := strings.IndexFunc(prompt, unicode.IsSpace); end >= 0 {
		prompt = prompt[:end]
	}
	if isCommand(prompt) {
		return host.Command
	}
	return ""
}

// isCommand accepts "/review" and "/plugin:name", but not "/etc/hosts" or "/notes.txt".
func isCommand(word string) bool {
	name, found := strings.CutPrefix(word, "/")
	if !found || slices.Contains(rootFolders, word) {
		return false
	}
	punctuation := "_-"
	for part := range strings.SplitSeq(name, ":") {
		foreign := func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune(punctuation, r)
		}
		if part == "" || strings.ContainsFunc(part, foreign) {
			return false
		}
		punctuation = "_-." // after a plugin's name, a dot cannot make the word a file's name
	}
	return true
}

// stoppedSubagent returns the id in a notification that a subagent was stopped, which no hook reports.
// It reads only the elements before the status, since those after it quote the subagent.
func stoppedSubagent(prompt string) (id string) {
	rest, found := strings.CutPrefix(prompt, notificationTag)
	for found {
		var name, text string
		name, text, rest, found = cutElement(rest)
		switch {
		case name == "task-id" && id == "":
			id = text
		case name == "status" && (text == "killed" || text == "stopped"):
			return id
		case name == "status":
			return ""
		}
	}
	return ""
}

// cutElement takes a leading <name>text</name> off s.
func cutElement(s string) (name, text, rest string, found bool) {
	s, opened := strings.CutPrefix(strings.TrimSpace(s), "<")
	name, s, _ = strings.Cut(s, ">")
	text, rest, closed := strings.Cut(s, "</"+name+">")
	if !opened || !closed {
		return "", "", "", false
	}
	return name, text, rest, true
}
