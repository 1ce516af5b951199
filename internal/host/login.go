package host

import (
	"slices"
	"strings"
)

// A Login is the variables, as NAME=value, with which a session's client is found and reaches its model.
// It is secret, and is held in memory alone.
type Login []string

// Secrets returns the values that must not be stored or shown to a model.
func (l Login) Secrets() (values []string) {
	const shortest = 8
	for _, variable := range l {
		name, value, _ := strings.Cut(variable, "=")
		if len(value) >= shortest && SecretName(name) {
			values = append(values, value)
		}
	}
	return values
}

// SecretName reports whether a variable of this name holds a secret.
func SecretName(name string) bool {
	words := []string{"KEY", "TOKEN", "SECRET", "HEADERS", "PASS"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// Get returns the value of a variable, or "".
func (l Login) Get(name string) string {
	for _, variable := range l {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Only returns the variables that start with any of the prefixes.
func (l Login) Only(prefixes ...[]string) Login {
	all := slices.Concat(prefixes...)
	return slices.DeleteFunc(slices.Clone(l), func(variable string) bool {
		return !slices.ContainsFunc(all, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
}

// A login holds what is known about it as variables too, so that it stays a list of texts on the wire.
const (
	hostVariable      = "DAYBOOK_LOGIN_HOST"
	hiddenVariable    = "DAYBOOK_LOGIN_HIDDEN"
	uncheckedVariable = "DAYBOOK_LOGIN_UNCHECKED=1"
)

// Of notes the ID of the host whose login this is. An empty login stays empty.
func (l Login) Of(host string) Login {
	if len(l) == 0 || host == l.Host() {
		return l
	}
	return append(Login{hostVariable + "=" + host}, l...)
}

// Host returns what Of noted.
func (l Login) Host() string { return l.Get(hostVariable) }

// Hide notes that the session's account is chosen by something that the variables do not show, and what that is.
func (l Login) Hide(why string) Login { return append(slices.Clip(l), hiddenVariable+"="+why) }

// Hidden returns what Hide noted, or "".
func (l Login) Hidden() string { return l.Get(hiddenVariable) }

// Unchecked notes that it is not known whether a part of the login is hidden.
func (l Login) Unchecked() Login { return append(slices.Clip(l), uncheckedVariable) }

// Checked reports whether Hidden can be relied on.
func (l Login) Checked() bool { return !slices.Contains(l, uncheckedVariable) }

// Whole reports whether the variables are known to lead to the session's account.
func (l Login) Whole() bool { return l.Checked() && l.Hidden() == "" }
