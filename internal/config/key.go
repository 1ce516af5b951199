package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	unbounded = math.MaxInt32
	maxDays   = 100 * 365
)

// A key binds a setting's name to the field that holds it.
type key struct {
	name    string
	ignored string // why it has no effect, if it has none

	reset func()
	get   func() json.RawMessage
	// set checks a value and stores it. userSet says whether the user's file gave the present one.
	set func(raw json.RawMessage, scope Scope, userSet bool) error
}

// errNotAllowed marks a valid value that a project's file may not give.
var errNotAllowed = errors.New("only the user's own config can set this")

// trust decides whether a project may replace the value in force by its own.
type trust[T any] func(current, wanted T, userSet bool) bool

func anyValue[T any](_, _ T, _ bool) bool { return true }

// define makes a key. want completes "should be ...", and check may tidy the value that it accepts.
func define[T any](name string, p *T, initial T, want string, check func(*T) bool, allow trust[T]) key {
	return key{
		name:  name,
		reset: func() { *p = initial },
		get: func() json.RawMessage {
			raw, _ := json.Marshal(*p) // only plain values are defined
			return raw
		},
		set: func(raw json.RawMessage, scope Scope, userSet bool) error {
			var v T
			if json.Unmarshal(raw, &v) != nil || !check(&v) {
				return errors.New("should be " + want)
			}
			if scope == ScopeProject && !allow(*p, v, userSet) {
				return errNotAllowed
			}
			*p = v
			return nil
		},
	}
}

// toggle is a switch that a project cannot turn on once the user has turned it off.
func toggle(name string, p *bool, initial bool) key {
	return define(name, p, initial, "true or false", func(*bool) bool { return true },
		func(current, wanted, userSet bool) bool { return current || !wanted || !userSet })
}

func whole(name string, p *int, initial, least, most int) key {
	want := fmt.Sprintf("a whole number from %d to %d", least, most)
	if most == unbounded {
		want = fmt.Sprintf("a whole number of at least %d", least)
	}
	k := define(name, p, initial, want, func(n *int) bool { return least <= *n && *n <= most }, anyValue)
	set := k.set
	k.set = func(raw json.RawMessage, scope Scope, userSet bool) error {
		return set(json.RawMessage(strings.TrimSuffix(string(raw), ".0")), scope, userSet)
	}
	return k
}

// ignored is a key of claude-memory that has no effect here.
func ignored(name, initial, why string) key {
	k := define(name, new(json.RawMessage), json.RawMessage(initial), "", func(*json.RawMessage) bool { return true }, anyValue)
	k.ignored = why
	return k
}

// find returns the key called name, in any letter case.
func find(keys []key, name string) (key, error) {
	name = strings.ToLower(name)
	if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
		return keys[i], nil
	}
	hint := `"daybook config list" shows every key`
	for _, k := range slices.Backward(keys) {
		if strings.HasSuffix(k.name, "."+name) && k.ignored == "" {
			hint = "did you mean " + k.name + "?"
			break
		}
	}
	return key{}, fmt.Errorf("unknown key %q; %s", name, hint)
}
