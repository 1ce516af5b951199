package setup

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"github.com/tailscale/hujson"
)

// Several hosts keep their hooks as {"hooks": {EVENT: [GROUP, ...]}}, where a group is
// {"matcher": ..., "hooks": [{"command": ...}, ...]}.
const hooksKey = "hooks"

// runsHook matches a command line whose program is daybook-hook, in whichever folder.
var runsHook = regexp.MustCompile(`^(?:'(?:(?:[^']|'\\'')*[/\\])?` + hookProgram + `(?:\.exe)?'|"(?:[^"]*[/\\])?` + hookProgram +
	`(?:\.exe)?"|(?:\S*[/\\])?` + hookProgram + `(?:\.exe)?)(?:\s|$)`)

// SetHooks makes the given groups, by event, the only ones that run daybook-hook. A group that is there already
// keeps its place, since a host may remember its trust by that. The user's own hooks stay.
func (s *Settings) SetHooks(groups map[string][]json.RawMessage) error {
	for _, event := range s.hookEvents() {
		list := s.find([]string{hooksKey, event}).Value.(*hujson.Array)
		if dropOurGroups(list, groups[event]) && len(list.Elements) == 0 && len(groups[event]) == 0 && !hasComment(list.AfterExtra) {
			s.Delete(hooksKey, event)
		}
	}
	for _, event := range slices.Sorted(maps.Keys(groups)) {
		for _, group := range groups[event] {
			if err := s.addGroup(event, group); err != nil {
				return err
			}
		}
	}
	return nil
}

// HookCommands returns the command lines of the hooks that run daybook-hook.
func (s *Settings) HookCommands() (commands []string) {
	for _, event := range s.hookEvents() {
		for _, group := range s.find([]string{hooksKey, event}).Value.(*hujson.Array).Elements {
			for _, handler := range handlersOf(group).Elements {
				if command, ours := ourCommand(handler); ours {
					commands = append(commands, command)
				}
			}
		}
	}
	return commands
}

// hookEvents returns the events that have a list of groups.
func (s *Settings) hookEvents() (events []string) {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(s.Get(hooksKey), &members) // anything but an object has no events
	for _, event := range slices.Sorted(maps.Keys(members)) {
		if members[event][0] == '[' {
			events = append(events, event)
		}
	}
	return events
}

func (s *Settings) addGroup(event string, group json.RawMessage) error {
	path := []string{hooksKey, event}
	if s.find(path) == nil {
		if err := s.Set(json.RawMessage("[]"), path...); err != nil {
			return err
		}
	}
	list, isList := s.find(path).Value.(*hujson.Array)
	if !isList {
		return s.mistyped(path, "a list")
	}
	if slices.ContainsFunc(list.Elements, func(v hujson.Value) bool { return equal(plainJSON(v), group) }) {
		return nil
	}
	return s.layout.addElement(list, group, len(path))
}

// dropOurGroups removes daybook's handlers from all groups but one copy of each that is wanted, and the groups
// that this leaves empty. It reports whether there were any.
func dropOurGroups(list *hujson.Array, wanted []json.RawMessage) (dropped bool) {
	wanted = slices.Clone(wanted)
	for i, group := range slices.Backward(list.Elements) {
		if at := slices.IndexFunc(wanted, func(w json.RawMessage) bool { return equal(plainJSON(group), w) }); at >= 0 {
			wanted = slices.Delete(wanted, at, at+1)
			continue
		}
		handlers := handlersOf(group)
		had := len(handlers.Elements)
		for j, handler := range slices.Backward(handlers.Elements) {
			if _, ours := ourCommand(handler); ours {
				removeElement(handlers, j)
				dropped = true
			}
		}
		if had > 0 && len(handlers.Elements) == 0 {
			removeElement(list, i)
		}
	}
	return dropped
}

func handlersOf(group hujson.Value) *hujson.Array {
	if v := member(&group, hooksKey); v != nil {
		if handlers, isList := v.Value.(*hujson.Array); isList {
			return handlers
		}
	}
	return &hujson.Array{}
}

func ourCommand(handler hujson.Value) (command string, ours bool) {
	if v := member(&handler, "command"); v != nil {
		_ = json.Unmarshal(plainJSON(*v), &command) // anything but a string runs nothing
	}
	return command, runsHook.MatchString(command)
}
