package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	unbounded = math.MaxInt32
	maxDays   = 100 * 365
)

// A key binds a setting's name to the field that holds it.
type key struct {
	name    string
	ignored string // why it has no effect, if it has none
	local   bool   // only a project's file may set it

	reset func()
	get   func() json.RawMessage
	keep  func() (undo func())
	store func(raw json.RawMessage) error
	// allow decides whether a project may change the JSON value before into after. Nil allows all.
	allow func(before, after string, userSet bool) bool
}

// ErrNotAllowed marks a valid value that a project's file may not give.
var ErrNotAllowed = errors.New("only the user's own config can set this")

// errProjectOnly marks a value that the user's file may not give.
var errProjectOnly = errors.New("only a project's config can set this")

// define makes a key that a project may set freely. want describes a valid value, for the error "should be
// ...". check may tidy the value that it accepts.
func define[T any](name string, p *T, initial T, want string, check func(*T) bool) key {
	return key{
		name:  name,
		reset: func() { *p = initial },
		keep: func() func() {
			kept := *p
			return func() { *p = kept }
		},
		get: func() json.RawMessage {
			raw, _ := json.Marshal(*p) // only plain values are defined
			return raw
		},
		store: func(raw json.RawMessage) error {
			var v T
			if json.Unmarshal(wholeSpelling.ReplaceAll(raw, []byte("$1")), &v) != nil || !check(&v) {
				return errors.New("should be " + want)
			}
			*p = v
			return nil
		},
	}
}

// wholeSpelling reads 5.0 as 5, because Python often writes whole numbers that way.
var wholeSpelling = regexp.MustCompile(`^(-?\d+)\.0+$`)

// set checks a value and stores it. userSet says whether the current value came from the user's file.
func (k key) set(raw json.RawMessage, scope Scope, userSet bool) error {
	if scope == ScopeUser && k.local {
		return errProjectOnly
	}
	if scope != ScopeProject || k.allow == nil {
		return k.store(raw)
	}
	before, undo := k.get(), k.keep()
	if err := k.store(raw); err != nil {
		return err
	}
	if after := k.get(); !bytes.Equal(before, after) && !k.allow(string(before), string(after), userSet) {
		undo()
		return ErrNotAllowed
	}
	return nil
}

// userOnly keeps a project from changing the key. It is for commands, URLs, files and spending.
func (k key) userOnly() key {
	k.allow = func(_, _ string, _ bool) bool { return false }
	return k
}

// projectOnly keeps the user's file from setting the key. It is for what a whole team has to agree on.
func (k key) projectOnly() key {
	k.local = true
	return k
}

// lowerOnly lets a project lower a number, but not raise it.
func (k key) lowerOnly() key {
	k.allow = func(before, after string, _ bool) bool {
		b, _ := strconv.ParseFloat(before, 64)
		a, _ := strconv.ParseFloat(after, 64)
		return a < b
	}
	return k
}

// offIs keeps a project from changing the key once the user has set it to the JSON value off.
func (k key) offIs(off string) key {
	k.allow = func(before, _ string, userSet bool) bool { return !userSet || before != off }
	return k
}

func toggle(name string, p *bool, initial bool) key {
	return define(name, p, initial, "true or false", func(*bool) bool { return true }).offIs("false")
}

func whole(name string, p *int, initial, least, most int) key {
	want := fmt.Sprintf("a whole number from %d to %d", least, most)
	if most == unbounded {
		want = fmt.Sprintf("a whole number of at least %d", least)
	}
	return define(name, p, initial, want, func(n *int) bool { return least <= *n && *n <= most })
}

func number(name string, p *float64, initial, least, most float64) key {
	return define(name, p, initial, fmt.Sprintf("a number from %g to %g", least, most),
		func(n *float64) bool { return least <= *n && *n <= most })
}

func text(name string, p *string, initial string, longest int) key {
	return define(name, p, initial, fmt.Sprintf("a string of at most %d characters", longest),
		func(s *string) bool { return utf8.RuneCountInString(*s) <= longest })
}

// choice takes one of the options, in any letter case. The first is the default.
func choice[T ~string](name string, p *T, options ...T) key {
	return define(name, p, options[0], fmt.Sprintf("one of %v", options), func(s *T) bool {
		*s = T(strings.ToLower(string(*s)))
		return slices.Contains(options, *s)
	})
}

// ignored is a key of claude-memory that has no effect here. It has no field, so it reads as
// initial until it is set, and Config.ignored keeps what the files gave.
func ignored(name, initial, why string) key {
	k := define(name, new(json.RawMessage(initial)), json.RawMessage(initial), "", func(*json.RawMessage) bool { return true })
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
