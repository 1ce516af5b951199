package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"daybook/internal/lib/durable"
	"daybook/internal/lib/jsondoc"
)

// A Setting is one key with the value in force.
type Setting struct {
	Key     string          `json:"key"`
	Value   json.RawMessage `json:"value"`
	Source  Scope           `json:"source"`
	Ignored string          `json:"ignored,omitempty"` // why the key has no effect
}

// Settings returns every key, sorted by name.
func (c *Config) Settings() []Setting {
	var all []Setting
	for _, k := range c.keys() {
		all = append(all, c.setting(k))
	}
	slices.SortFunc(all, func(a, b Setting) int { return strings.Compare(a.Key, b.Key) })
	return all
}

// Get returns one key.
func (c *Config) Get(name string) (Setting, error) {
	k, err := find(c.keys(), name)
	if err != nil {
		return Setting{}, err
	}
	return c.setting(k), nil
}

func (c *Config) setting(k key) Setting {
	value, given := c.ignored[k.name]
	if !given {
		value = k.get()
	}
	return Setting{k.name, value, cmp.Or(c.sources[k.name], ScopeDefault), k.ignored}
}

// LoadUser returns the settings without the project's file.
func (f *Files) LoadUser() *Config {
	c := Default()
	data, err := f.read(ScopeUser)
	c.overlay(ScopeUser, f.user, data, err)
	return c
}

// LoadProject returns the settings without the user's file.
func (f *Files) LoadProject() *Config {
	c := Default()
	data, err := f.read(ScopeProject)
	c.overlay(ScopeProject, ProjectFile, data, err)
	return c
}

// LoadWith returns the settings as they would be if the project's file held data.
func (f *Files) LoadWith(data []byte) *Config {
	c := f.LoadUser()
	c.overlay(ScopeProject, ProjectFile, data, nil)
	return c
}

// Unset removes keys from the project's file, and the file if that leaves nothing in it.
func (f *Files) Unset(names ...string) error {
	for _, name := range names {
		if _, err := f.Set(ScopeProject, name, "null"); err != nil {
			return err
		}
	}
	if members, err := parse(f.read(ScopeProject)); err != nil || len(members) > 0 {
		return err
	}
	return os.Remove(f.Path(ScopeProject))
}

// Set writes one key into the file of a scope, and leaves the file's other keys as they are. The
// value is JSON, or else a bare string; null removes the key. A value that loading would skip is refused.
func (f *Files) Set(scope Scope, name, value string) (Setting, error) {
	c := f.LoadUser()
	k, err := find(c.keys(), name)
	if err != nil {
		return Setting{}, err
	}
	raw := json.RawMessage(value)
	if !jsondoc.IsNull(raw) {
		if err := c.setText(k, scope, value); err != nil {
			return Setting{}, err
		}
		raw = k.get()
	}
	members, err := parse(f.read(scope))
	if err == nil {
		raw, err = with(members, k.name, raw)
	}
	if err != nil {
		return Setting{}, fmt.Errorf("%s: %w", f.Path(scope), err)
	}
	if err := f.write(scope, raw); err != nil {
		return Setting{}, err
	}
	if scope == ScopeUser {
		return f.LoadUser().Get(name)
	}
	return f.Load().Get(name)
}

// setText gives k a value as it was typed on a command line.
func (c *Config) setText(k key, scope Scope, value string) error {
	set := func(raw json.RawMessage) error { return k.set(raw, scope, c.sources[k.name] == ScopeUser) }
	quoted, _ := json.Marshal(value) // a string always encodes
	err := set(json.RawMessage(value))
	if err != nil && !errors.Is(err, ErrNotAllowed) {
		err = set(quoted)
	}
	switch {
	case errors.Is(err, ErrNotAllowed):
		return fmt.Errorf("%s: %w; add --user", k.name, err)
	case errors.Is(err, errProjectOnly):
		return fmt.Errorf("%s: %w; leave out --user", k.name, err)
	case err != nil:
		return fmt.Errorf("%s %w, not %s", k.name, err, quoted)
	}
	return nil
}

// with returns the object of members with the dotted key set, or without it if value is null.
// An inner object goes with its last key.
func with(members []jsondoc.Member, key string, value json.RawMessage) (json.RawMessage, error) {
	named := func(key string) int {
		return slices.IndexFunc(members, func(m jsondoc.Member) bool { return m.Key == key })
	}
	first, rest, nested := strings.Cut(key, ".")
	if named(key) >= 0 {
		first, nested = key, false
	}
	if named(first) < 0 {
		members = append(members, jsondoc.Member{Key: first, Value: json.RawMessage("null")})
	}
	m := &members[named(first)]
	if nested {
		inner, err := jsondoc.Members(m.Value)
		if err != nil && !jsondoc.IsNull(m.Value) {
			return nil, fmt.Errorf("%s %w", first, err)
		}
		if value, err = with(inner, rest, value); err != nil {
			return nil, err
		}
	}
	m.Value = value
	if jsondoc.IsNull(value) || nested && string(value) == "{}" {
		members = slices.Delete(members, named(first), named(first)+1)
	}
	return jsondoc.Object(members), nil
}

func (f *Files) write(scope Scope, object json.RawMessage) error {
	data, err := jsondoc.Format(object)
	if err != nil {
		return err
	}
	if scope == ScopeUser {
		path, _ := filepath.EvalSymlinks(f.user) // keep a link into someone's dotfiles
		return durable.WriteFile(cmp.Or(path, f.user), data, 0o600)
	}
	dir, err := f.projectDir(true)
	if err != nil {
		return err
	}
	defer dir.Close()
	return durable.WriteFile(filepath.Join(dir.Name(), ProjectFile), data, 0o600)
}
